// PTX has as many registers as it likes. How many a kernel really gets is known only to ptxas,
// which notes it in the machine code: an ELF file, called a cubin.
#ifndef SIM_PTX_CUBIN_H
#define SIM_PTX_CUBIN_H

#include <stddef.h>

// Registers for each thread, or 0 if the cubin does not say. Reads nothing outside the given bytes.
unsigned ptx_cubin_registers(const void *cubin, size_t size, const char *kernel);

#endif
