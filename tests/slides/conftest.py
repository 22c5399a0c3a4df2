import pytest

from tests.builders.decks import DeckBuilder


@pytest.fixture
def deck(tmp_path):
    return DeckBuilder(tmp_path / "deck.pptx")
