// Reads tab-separated text whose first line names the columns. Row 0 is the line after that.
#ifndef TESTS_SUPPORT_TSV_H
#define TESTS_SUPPORT_TSV_H

struct tsv_cell {
    char text[256];
};

int tsv_row_count(const char *tsv);

// These fail the test if there is no such cell, or if it holds no number.
struct tsv_cell tsv_cell(const char *tsv, int row, const char *column);
double tsv_number(const char *tsv, int row, const char *column);

#endif
