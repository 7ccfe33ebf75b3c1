PRAGMA foreign_keys = OFF;
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO session VALUES ('ses_d407e4c80ffe7zAJ9eEWBIBsA5', 'global', NULL, NULL, 'crisp-island', '$HOME/project', 'tmp/case-efkusL/h/project', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 2, 2, 0, 0, 0, NULL, '[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]', 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798509278079, 1798509284720, NULL, NULL);
INSERT INTO session VALUES ('ses_d407e1d61ffeEuGhoIAoyGiU42', 'global', NULL, NULL, 'quick-planet', '$HOME/project', 'tmp/case-efkusL/h/project', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 1, 1, 0, 0, 0, NULL, '[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]', 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798509290143, 1798509296930, NULL, NULL);
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO message VALUES ('msg_2bf81b482001rn7Ry5JAlpotU1', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509278338, 1798509278354, '{"role":"user","time":{"created":1798509278338},"agent":"build","model":{"providerID":"standin","modelID":"m"}}');
INSERT INTO message VALUES ('msg_2bf81c0b0001czIiLwqnpMpgST', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509281456, 1798509284403, '{"parentID":"msg_2bf81b482001rn7Ry5JAlpotU1","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798509281456,"completed":1798509284397},"finish":"tool-calls"}');
INSERT INTO message VALUES ('msg_2bf81cc36001Lq9rWHyTYc7xYa', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284406, 1798509284609, '{"parentID":"msg_2bf81b482001rn7Ry5JAlpotU1","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798509284406,"completed":1798509284607},"finish":"stop"}');
INSERT INTO message VALUES ('msg_2bf81f4e7001iId2Lz449ryAjb', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509294823, 1798509294882, '{"role":"user","time":{"created":1798509294823},"agent":"build","model":{"providerID":"standin","modelID":"m"}}');
INSERT INTO message VALUES ('msg_2bf81f5b5001AiNb7nmdnfwrft', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509295029, 1798509296737, '{"parentID":"msg_2bf81f4e7001iId2Lz449ryAjb","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798509295029,"completed":1798509296731},"finish":"stop"}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO part VALUES ('prt_2bf81b48f001gbVmkQ74Gc9Nty', 'msg_2bf81b482001rn7Ry5JAlpotU1', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509278363, 1798509278370, '{"type":"text","text":"hello"}');
INSERT INTO part VALUES ('prt_2bf81cb74001OanYX1ShW7DBKF', 'msg_2bf81c0b0001czIiLwqnpMpgST', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284213, 1798509284217, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2bf81cb7b001Xxy1Qg1efcnFkw', 'msg_2bf81c0b0001czIiLwqnpMpgST', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284219, 1798509284366, '{"type":"tool","tool":"skill","callID":"toolu_1","state":{"status":"completed","input":{"name":"by-model"},"output":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\nRelative paths in this skill (e.g., scripts/, reference/) are relative to this base directory.\nNote: file list is sampled.\n\n<skill_files>\n\n</skill_files>\n</skill_content>","metadata":{"name":"by-model","dir":"$HOME/.config/opencode/skills/by-model","truncated":false},"title":"Loaded skill: by-model","time":{"start":1798509284263,"end":1798509284358}}}');
INSERT INTO part VALUES ('prt_2bf81cc1c001CvptB5YSL0g6vC', 'msg_2bf81c0b0001czIiLwqnpMpgST', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284380, 1798509284381, '{"reason":"tool-calls","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2bf81cc8d001bWw2Kd3GUZ6tJ4', 'msg_2bf81cc36001Lq9rWHyTYc7xYa', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284493, 1798509284497, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2bf81cca5001ozFJDdB4W4GzJb', 'msg_2bf81cc36001Lq9rWHyTYc7xYa', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284517, 1798509284561, '{"type":"text","text":"Done.","time":{"start":1798509284517,"end":1798509284538}}');
INSERT INTO part VALUES ('prt_2bf81ccd3001cXlg39zUxU3lqm', 'msg_2bf81cc36001Lq9rWHyTYc7xYa', 'ses_d407e4c80ffe7zAJ9eEWBIBsA5', 1798509284563, 1798509284589, '{"reason":"stop","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2bf81f511001JUK60Bvc6Y5gh0', 'msg_2bf81f4e7001iId2Lz449ryAjb', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509294887, 1798509294894, '{"type":"text","text":"Steps of by-command.\n\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-command\nRelative paths in this skill (e.g., scripts/, references/) are relative to this base directory."}');
INSERT INTO part VALUES ('prt_2bf81fc0100138YqMIOx31Pk2L', 'msg_2bf81f5b5001AiNb7nmdnfwrft', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509296641, 1798509296652, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2bf81fc14001zCXn4AvOlgiVH7', 'msg_2bf81f5b5001AiNb7nmdnfwrft', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509296660, 1798509296685, '{"type":"text","text":"Done.","time":{"start":1798509296660,"end":1798509296678}}');
INSERT INTO part VALUES ('prt_2bf81fc3f001V3aFox6rPCGSfP', 'msg_2bf81f5b5001AiNb7nmdnfwrft', 'ses_d407e1d61ffeEuGhoIAoyGiU42', 1798509296704, 1798509296705, '{"reason":"stop","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
