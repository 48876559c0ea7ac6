"""The verifier. An error means that no LLVM from 13 to 23 that may be meant accepts the text."""

from irls.verify.documents import check
from irls.verify.entities import check_entities, check_entity, is_sound
from irls.verify.metadata.debug.modules import has_sound_debug_info

__all__ = ["check", "check_entities", "check_entity", "has_sound_debug_info", "is_sound"]
