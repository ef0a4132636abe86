<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Rulings</ShortName>
  <Description>Search the FAQs and errata of tabletop games</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{ urls.absolute(urls.path('search', as_of=None)) }}?q={searchTerms}"/>
</OpenSearchDescription>
