// `cuda-ladder doctor`: the doctor's report, when set-up and the build have worked.
#include "course/commands.h"
#include "course/doctor.h"

int command_doctor(const struct course *course, char **words, struct text *error) {
    struct doctor doctor = {.tools = &course->tools, .system = ""};
    for (; *words; words++) {
        doctor.system = option_value(*words, "system");
        if (doctor.system) continue;
        text_add(error, "'%s' is not an option of doctor", *words);
        return EXIT_CANNOT_GRADE;
    }
    return doctor_examine(&doctor) ? EXIT_PASSED : EXIT_FAILED;
}
