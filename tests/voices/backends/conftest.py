import pytest

pytest.register_assert_rewrite("tests.voices.backends.contract")
