#include "support/tsv.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"

int tsv_row_count(const char *tsv) {
    int lines = 0;
    for (; *tsv; tsv++)
        lines += *tsv == '\n';
    return lines - 1;
}

static bool find_cell(const char *line, int column, struct tsv_cell *cell) {
    for (; column > 0; column--) {
        line += strcspn(line, "\t\n");
        if (*line++ != '\t') return false;
    }
    snprintf(cell->text, sizeof cell->text, "%.*s", (int)strcspn(line, "\t\n"), line);
    return true;
}

struct tsv_cell tsv_cell(const char *tsv, int row, const char *column) {
    ck_assert_msg(row < tsv_row_count(tsv), "there is no row %d in:\n%.3000s", row, tsv);
    const char *line = tsv;
    for (int i = 0; i <= row; i++)
        line += strcspn(line, "\n") + 1;
    struct tsv_cell name, cell = {0};
    for (int i = 0; find_cell(tsv, i, &name); i++)
        if (strcmp(name.text, column) == 0 && find_cell(line, i, &cell)) return cell;
    ck_abort_msg("row %d has no column %s in:\n%.3000s", row, column, tsv);
    return cell;
}

double tsv_number(const char *tsv, int row, const char *column) {
    struct tsv_cell cell = tsv_cell(tsv, row, column);
    char *end;
    double number = strtod(cell.text, &end);
    ck_assert_msg(*cell.text && !*end, "%s in row %d is \"%s\"", column, row, cell.text);
    return number;
}
