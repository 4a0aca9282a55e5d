// Lets the gradings on one machine take turns on a card, one request at a time, so that none
// disturbs another's timing. It is a courtesy: without the lock, grading goes on all the same.
#ifndef GRADER_CARD_LOCK_H
#define GRADER_CARD_LOCK_H

#include <stdbool.h>

// Returns a file descriptor. The other two do nothing unless it is above 0.
int card_lock_open(const char *card_address);
bool card_lock_take(int lock); // false if others have held it for too long
void card_lock_release(int lock);

#endif
