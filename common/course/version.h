// The release. `make dist` and `make install` ask the program for it.
#ifndef COURSE_VERSION_H
#define COURSE_VERSION_H

#define LADDER_VERSION "0.1.0"

#endif
