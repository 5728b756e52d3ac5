import os

from hypothesis import settings

settings.register_profile("aniso", deadline=None, derandomize=True, database=None,
                          max_examples=int(os.environ.get("ANISO_CASES") or 60))
settings.load_profile("aniso")
