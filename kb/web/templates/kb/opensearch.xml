<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ catalogue.settings.name | truncate(16, True, "…", 0) }}</ShortName>
  <Description>Search {{ catalogue.settings.name }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{ urls.absolute(urls.path('search', as_of=None)) }}?q={searchTerms}"/>
</OpenSearchDescription>
