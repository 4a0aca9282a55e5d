// Reads what students have handed in. Every file ends up as an answer, or in a note that says why
// it is not one.
#ifndef CLASSROOM_INTAKE_INTAKE_H
#define CLASSROOM_INTAKE_INTAKE_H

#include "classroom/class.h"

// Reads the settings' `submissions`. False only if the download as a whole is unusable.
bool intake_class(struct class *class, struct text *error);

// The same where all of it is one student's.
bool intake_student(struct class *class, struct student *student, struct text *error);

#endif
