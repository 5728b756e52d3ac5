#include "runs/processor.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/utsname.h>

void processor_name(char *name, size_t size) {
  struct utsname system = {0};
  uname(&system);
  char line[256], model[128];
  bool named = false;
  FILE *facts = fopen("/proc/cpuinfo", "r");
  while (facts && !named && fgets(line, sizeof line, facts)) {
    named = sscanf(line, "model name : %127[ -~]", model) == 1;
  }
  if (facts) fclose(facts);
  snprintf(name, size, "%s", named ? model : system.machine);
}
