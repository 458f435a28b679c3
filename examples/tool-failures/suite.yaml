# yaml-language-server: $schema=../../schemas/suite.schema.json
id: tool-failures
title: Handling a failing tool
version: 1
rubric:
  decision: 70
  explanation: 30
