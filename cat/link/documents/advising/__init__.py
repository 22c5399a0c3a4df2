"""What a model adds, when one is given: identifiers that the rules missed, and verdicts on their doubts."""
