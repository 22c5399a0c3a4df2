"""The hidden files in which a site and an export list what they wrote, and by which ingest knows them as ours."""

SITE_LEDGER = ".cat-site.json"
EXPORT_LEDGER = ".cat-export.json"
