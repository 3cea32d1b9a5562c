"""A wrapper for other tools: as XSLT with the XML of a page, and as a list of XPath."""
