/* The messages and the identity of the library. */
#include <string.h>

#include "aniso.h"
#include "support/cmocka.h"

static void every_status_has_its_own_message(void **state) {
  (void)state;
  /* One past the last status stands for the unknown ones. */
  for (int status = ANISO_OK; status <= ANISO_NO_BOUND + 1; status++) {
    const char *message = aniso_strerror((aniso_status)status);
    assert_true(strlen(message) > 0);
    for (int earlier = ANISO_OK; earlier < status; earlier++)
      assert_string_not_equal(message, aniso_strerror((aniso_status)earlier));
  }
}

static void version_matches_the_header(void **state) {
  (void)state;
  assert_string_equal(aniso_version(), ANISO_VERSION);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_status_has_its_own_message),
      cmocka_unit_test(version_matches_the_header),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
