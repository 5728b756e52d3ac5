"""Every public size query has a constant expression, which a property compares with it."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "src" / "include" / "aniso"
QUERY = r"ANISO_API\s+size_t\s+(aniso_\w+_(?:workspace|size)\w*)\("


class SizeMacros(unittest.TestCase):
    def test_every_query_has_a_tested_macro(self):
        queries = re.findall(QUERY, "".join(path.read_text() for path in HEADERS.glob("*.h")))
        self.assertIn("aniso_kl_workspace", queries)
        macros = (HEADERS / "sizes.h").read_text()
        compared = (ROOT / "tests" / "property" / "test_sizes.c").read_text()
        for name in queries:
            macro = name.upper()
            self.assertTrue(f"#define {macro}(" in macros, f"aniso/sizes.h lacks {macro}")
            self.assertTrue(re.search(rf"\({macro}\([^)]*\),\s+{name}\(", compared),
                            f"test_sizes.c does not compare {macro} with its query")
