# yaml-language-server: $schema=../../schemas/suite.schema.json
id: program-reconstruction
title: Program reconstruction
version: 1
