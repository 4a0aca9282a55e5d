// Fills in the grade sheet that the instructor downloaded from Canvas, Moodle or Blackboard. That
// is the one safe way to make a file which the system will import.
#ifndef CLASSROOM_SHEETS_ROSTER_H
#define CLASSROOM_SHEETS_ROSTER_H

#include "classroom/class.h"
#include "classroom/sheets/table.h"

struct roster {
    struct table table;
    enum layout layout;
    int first_row; // of a student
    int id_column, grade_column;
    double out_of; // 0 if the sheet does not say
};

// Reads it before anyone is graded, so that a wrong file is found at once.
bool roster_open(struct roster *roster, const struct class *class, struct text *error);

// Writes RESULTS/import.csv, and adds a remark for each student who is left out.
bool roster_write(struct roster *roster, struct class *class, struct text *error);

#endif
