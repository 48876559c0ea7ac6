"""What the releases of LLVM disagree about: `forms` finds it, `evidence` guesses the release, `verdicts` decides."""
