// grades.csv, and the grades that the instructor has set by hand. An edit of grades.csv is found by
// comparing it with the copy that was last written, and is then kept in overrides.csv.
#ifndef CLASSROOM_SHEETS_GRADES_H
#define CLASSROOM_SHEETS_GRADES_H

#include "classroom/class.h"

// Moves new edits to overrides.csv. It may be called more than once.
bool grades_save_edits(const struct settings *settings, struct text *error);

// Gives the class its overrides. One for someone who handed in nothing adds that student.
bool grades_apply_overrides(struct class *class, struct text *error);

bool grades_write(struct class *class, struct text *error);

#endif
