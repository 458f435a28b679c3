# yaml-language-server: $schema=../../schemas/suite.schema.json
id: hidden-requirements
title: Finding requirements that the prompt leaves out
version: 1
