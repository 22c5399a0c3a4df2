"""Mail: .eml, .mbox and Outlook .msg. Nothing that a message refers to is fetched or opened."""
