"""The verifier. An error means that no LLVM from 13 to 22 accepts the text; what is legal but suspect is a warning."""

from irls.verify.documents import check
from irls.verify.entities import check_entity

__all__ = ["check", "check_entity"]
