// Every relative link in the Markdown pages leads to a file, and every #anchor to a heading.
#include <ctype.h>
#include <ftw.h>

#include "support/support.h"

// The page without its fenced code, which has neither links nor headings. Lines keep their numbers.
static struct text prose_of(const char *page) {
    struct text prose = {0};
    bool in_code = false;
    for (const char *line = file_contents(page); *line; line = next_line(line)) {
        bool is_fence = starts_with(line + strspn(line, " "), "```");
        if (is_fence) in_code = !in_code;
        text_add(&prose, "%.*s\n", in_code || is_fence ? 0 : (int)strcspn(line, "\n"), line);
    }
    return prose;
}

// GitHub's rule: lower case, a hyphen for each space, and no other punctuation than - and _.
static bool heading_has_anchor(const char *heading, const char *anchor) {
    for (const char *at = heading + strspn(heading, "# "); *at && *at != '\n'; at++) {
        int letter = *at == ' ' ? '-' : tolower((unsigned char)*at);
        if (!isalnum(letter) && letter != '-' && letter != '_') continue;
        if (*anchor++ != letter) return false;
    }
    return *anchor == '\0';
}

static bool page_has_anchor(const char *page, const char *anchor) {
    struct text prose = prose_of(page);
    bool found = false;
    for (const char *line = text_string(&prose); *line && !found; line = next_line(line))
        found = *line == '#' && heading_has_anchor(line, anchor);
    text_free(&prose);
    return found;
}

static bool link_resolves(const char *page, const char *link) {
    if (strstr(link, "://") || starts_with(link, "mailto:")) return true;
    int length = (int)strcspn(link, "#");
    struct path file =
        length ? path_of("%s/%.*s", path_parent(page).name, length, link) : path_of("%s", page);
    if (!file_exists(file.name)) return false;
    return link[length] != '#' || page_has_anchor(file.name, link + length + 1);
}

// Adds a line to `broken` for each link or image that leads nowhere. Returns how many it tried.
static int check_links(const char *page, struct text *broken) {
    struct text prose = prose_of(page);
    int links = 0, line = 1;
    bool in_code = false;
    for (const char *at = text_string(&prose); *at; at++) {
        if (*at == '\n') line++;
        if (*at == '`') in_code = !in_code;
        if (starts_with(at, "\n\n")) in_code = false; // a stray backtick must not hide the rest
        if (in_code || !starts_with(at, "](")) continue;
        struct path link = path_of("%.*s", (int)strcspn(at + 2, ") \n"), at + 2);
        if (!link_resolves(page, link.name)) text_add(broken, "%s:%d: %s\n", page, line, link.name);
        links++;
    }
    text_free(&prose);
    return links;
}

// nftw passes nothing of ours to its visitor.
static struct text broken_in_tree;
static int links_in_tree;

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)place;
    if (kind == FTW_F && ends_with(path, ".md"))
        links_in_tree += check_links(path, &broken_in_tree);
    return 0;
}

// Only the project's own places: a learner or an instructor may keep other pages in the checkout.
START_TEST(every_link_in_the_repository_resolves) {
    const char *places[] = {"./README.md", "docs", "exercises", "solutions", "common", "tests"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        ck_assert_int_eq(nftw(places[i], visit, 16, FTW_PHYS), 0);
    ck_assert_int_gt(links_in_tree, 0);
    ck_assert_msg(!broken_in_tree.length, "broken links:\n%.3000s", text_string(&broken_in_tree));
}
END_TEST

START_TEST(the_contents_list_every_page_of_the_manual) {
    const char *contents = file_contents("docs/README.md");
    glob_t pages = file_glob("docs", "*.md");
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *name = path_last_part(pages.gl_pathv[i]);
        struct path link = path_of("](%s)", name);
        if (strcmp(name, "README.md") != 0) assert_contains(contents, link.name);
    }
    globfree(&pages);
}
END_TEST

START_TEST(a_missing_file_image_or_heading_is_noticed) {
    scratch_file("other.md", "## On a GPU: `ncu`\n```sh\n# a comment\n```\n");
    struct path page = scratch_file("page.md", "# Top\n"
                                               "[a](other.md#on-a-gpu-ncu) [b](#top) `f[0](x)`\n"
                                               "[c](gone.md) ![d](gone.svg)\n"
                                               "[e](other.md#on-a-gpu) [f](other.md#a-comment)\n");
    struct text broken = {0};
    ck_assert_int_eq(check_links(page.name, &broken), 6);
    const char *report = text_string(&broken);
    assert_lacks(report, ":2: ");
    assert_contains(report, ":3: gone.md\n");
    assert_contains(report, ":3: gone.svg\n");
    assert_contains(report, ":4: other.md#on-a-gpu\n");
    assert_contains(report, ":4: other.md#a-comment\n");
    text_free(&broken);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("the manual's links");
    TCase *tests = new_test_case(suite, "links");
    tcase_add_test(tests, every_link_in_the_repository_resolves);
    tcase_add_test(tests, the_contents_list_every_page_of_the_manual);
    tcase_add_test(tests, a_missing_file_image_or_heading_is_noticed);
    return run_suite(suite);
}
