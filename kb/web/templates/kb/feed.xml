<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ feed_id }}</id>
  <title>{{ game.name }}: changes to the rulings</title>
  <updated>{{ items[0].day }}T00:00:00Z</updated>
  <author><name>{{ catalogue.settings.name }}</name></author>
  <link rel="self" href="{{ urls.absolute(urls.game(game.id, 'changes.atom')) }}"/>
  <link href="{{ urls.absolute(urls.game(game.id)) }}"/>
  {% for item in items %}
  <entry>
    <id>{{ item.id }}</id>
    <title>{{ item.title }}</title>
    <updated>{{ item.day }}T00:00:00Z</updated>
    <link href="{{ urls.absolute(item.path) }}"/>
    <content type="text">{{ item.text }}</content>
  </entry>
  {% endfor %}
</feed>
