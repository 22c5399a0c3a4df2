"""What decks and prose documents share: zip packages, XML, blocks of text, pictures, equations and charts."""
