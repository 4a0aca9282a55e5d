// A made-up class for exercises 03 and 04, whose grades are known. Its students are numbered, and
// take turns at ten kinds of work: right, wrong, missing and unruly.
#ifndef TESTS_CLASSROOM_MADE_UP_H
#define TESTS_CLASSROOM_MADE_UP_H

#include "classroom/class.h"

enum { KINDS_OF_WORK = 10 };

// Writes the zip that `layout` would give, and adds the grades.csv that it deserves to `expected`.
// No two students hand in the same text, and a student's text is the same in every layout.
void made_up_class(struct path zip, enum layout layout, int students, struct text *expected);

// A right answer to 03, with `ahead` before its functions and `first` at the start of atomic_dot.
struct text made_up_answer(const char *ahead, const char *first);

#endif
