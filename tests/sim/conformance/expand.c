// Turns the rows of the table into forms, and a form into inline PTX.
#include <check.h>
#include <stdio.h>
#include <string.h>

#include "sim/conformance/forms.h"

struct expansion {
    struct form *forms;
    size_t count;
    const struct row *row;
    char type[8], source_type[8];
};

static void fill_in_types(const struct expansion *expansion, const char *from, struct text *to) {
    for (; *from; from++) {
        if (*from == '$') {
            text_add(to, "%s", *++from == 'T' ? expansion->type : expansion->source_type);
        } else {
            text_add_bytes(to, from, 1);
        }
    }
}

static void add_form(struct expansion *expansion, const char *pattern) {
    ck_assert_uint_lt(expansion->count, MOST_FORMS);
    struct form *form = &expansion->forms[expansion->count++];
    struct text code = {0}, kinds = {0};
    fill_in_types(expansion, pattern, &code);
    fill_in_types(expansion, expansion->row->kinds, &kinds);
    *form = (struct form){.accuracy = expansion->row->accuracy};
    ck_assert_uint_lt(code.length, sizeof form->code);
    snprintf(form->code, sizeof form->code, "%s", text_string(&code));
    form->result = kind_named(strtok(kinds.bytes, " "));
    for (const char *name; (name = strtok(NULL, " "));)
        form->operands[form->operand_count++] = kind_named(name);
    text_free(&code);
    text_free(&kinds);
}

// Tries each choice of the first <x,y>. Within one, a backslash protects a comma.
static void expand_choices(struct expansion *expansion, const char *pattern) {
    const char *open = strchr(pattern, '<'), *close = strchr(pattern, '>');
    if (!open || !close) {
        add_form(expansion, pattern);
        return;
    }
    for (const char *at = open; at != close;) {
        struct text chosen = {0};
        text_add_bytes(&chosen, pattern, open - pattern);
        for (at++; *at != ',' && at != close; at++) {
            at += *at == '\\';
            text_add_bytes(&chosen, at, 1);
        }
        text_add(&chosen, "%s", close + 1);
        expand_choices(expansion, text_string(&chosen));
        text_free(&chosen);
    }
}

static bool take_word(const char **words, char word[static 8]) {
    int length = 0;
    bool found = sscanf(*words, "%7s%n", word, &length) == 1;
    *words += length;
    return found;
}

size_t forms_expand(struct form forms[static MOST_FORMS]) {
    struct expansion expansion = {.forms = forms};
    for (const struct row *row = rows; row < rows + row_count; row++) {
        expansion.row = row;
        for (const char *types = row->types ? row->types : "-";
             take_word(&types, expansion.type);) {
            const char *sources = row->source_types ? row->source_types : "-";
            while (take_word(&sources, expansion.source_type))
                expand_choices(&expansion, row->code);
        }
    }
    return expansion.count;
}

// probe.cu holds every value in 64 bits: %0 is the result, and %1 to %4 are the operands.
static void add_register(struct text *text, char name, const struct kind *kind) {
    if (kind->bits == 1) {
        text_add(text, ".reg .pred %c; ", name);
    } else {
        text_add(text, ".reg .b%u %c; ", kind->bits, name);
    }
}

static void add_operand(struct text *text, size_t index, const struct kind *kind) {
    char name = "abce"[index];
    add_register(text, name, kind);
    if (kind->bits == 1) {
        text_add(text, "setp.ne.u64 %c, %%%zu, 0; ", name, index + 1);
    } else {
        text_add(text, "cvt.u%u.u64 %c, %%%zu; ", kind->bits, name, index + 1);
    }
}

void form_add_statement(struct text *text, const struct form *form) {
    text_add(text, "RUN(\"{ ");
    add_register(text, 'd', form->result);
    for (size_t i = 0; i < form->operand_count; i++)
        add_operand(text, i, form->operands[i]);
    for (const char *at = form->code; *at; at++)
        text_add(text, *at == '%' ? "%%%c" : "%c", *at);
    text_add(text, ends_with(form->code, ":") ? " " : "; ");
    if (form->result->bits == 1) {
        text_add(text, "selp.u64 %%0, 1, 0, d; }\");");
    } else {
        text_add(text, "cvt.u64.u%u %%0, d; }\");", form->result->bits);
    }
}
