"""PDFium's C functions.

pypdfium2's helper classes are not used, and take longer to import than the bindings, so only those are loaded.
"""

import ctypes
from typing import Any

import pypdfium2_raw  # type: ignore[import-untyped]

pdfium: Any = pypdfium2_raw
# Starting it twice does no harm, should the program import pypdfium2 too.
pdfium.FPDF_InitLibraryWithConfig(pdfium.FPDF_LIBRARY_CONFIG(version=2))


def unchecked(function: Any, result: Any = None, *arguments: Any) -> Any:
    """The function without pypdfium2's checks of its arguments, which cost twice as much as the call."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ctypes.c_void_p).value or 0)
