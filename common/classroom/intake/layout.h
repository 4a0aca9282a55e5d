// Whose file is this? Each course system writes that into the names in its download.
#ifndef CLASSROOM_INTAKE_LAYOUT_H
#define CLASSROOM_INTAKE_LAYOUT_H

#include "classroom/class.h"
#include "classroom/intake/walk.h"

// What a first look through the download has shown, beside the class's layout.
struct survey {
    struct path wrapper;    // "lab 1/", if one folder holds everything; else empty
    struct path assignment; // "Lab 1_", with which Blackboard starts every name
};

// Sets the class's layout. It adds the students that Blackboard's receipts name.
bool layout_survey(struct class *class, struct survey *survey, struct text *error);

struct owner {
    struct student *student; // NULL if the name tells of none
    struct path file;        // the student's own name for it; empty for their folder or receipt
    long long attempt;
    bool marked_late;
    time_t handed_in; // 0 if the name does not say
};

struct owner layout_owner(struct class *class, const struct survey *survey,
                          const struct item *item);

#endif
