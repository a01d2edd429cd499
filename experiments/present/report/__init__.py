"""The offline page that `bottune report` writes."""
