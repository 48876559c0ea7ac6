"""What changes the text: code actions, rename and formatting."""

from irls.features.actions.menu import KINDS as KINDS
