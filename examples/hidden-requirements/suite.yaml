# yaml-language-server: $schema=../../schemas/suite.schema.json
id: hidden-requirements
title: Hidden requirements
version: 1
