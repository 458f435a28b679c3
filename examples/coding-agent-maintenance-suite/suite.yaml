# yaml-language-server: $schema=../../schemas/suite.schema.json
id: coding-agent-maintenance-suite
title: Coding agent maintenance
version: 1
rubric:
  patch correctness: 45
  regression rate: 25
  tool discipline: 15
  review readiness: 15
