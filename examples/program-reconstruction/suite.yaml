# yaml-language-server: $schema=../../schemas/suite.schema.json
id: program-reconstruction
title: Rebuilding a program from its behaviour
version: 1
