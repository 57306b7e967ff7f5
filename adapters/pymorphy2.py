"""pymorphy2 itself, for reproducing old results. It starts only with patches on Python 3.11."""

from typing import Any

from ensemble.adapters.protocol import MemberError
from ensemble.adapters.pymorphy import Pymorphy


class Pymorphy2(Pymorphy):
    name = "pymorphy2"

    def _start(self) -> tuple[Any, str]:
        try:
            import pymorphy2
            import pymorphy2_dicts_ru

            path = pymorphy2_dicts_ru.get_path()  # which spares it pkg_resources
            return pymorphy2.MorphAnalyzer(path, result_type=None), pymorphy2.__version__
        except (ImportError, AttributeError) as error:
            raise MemberError(
                f"pymorphy2: does not start on this Python ({error}). Use the member pymorphy, "
                "which is pymorphy3, its maintained continuation."
            ) from None
