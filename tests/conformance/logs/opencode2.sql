PRAGMA foreign_keys = OFF;
CREATE TABLE `session_v2` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `fork_session_id` text,
          `fork_boundary` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text,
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
          `time_busy` integer,
          `time_idle` integer,
          `time_viewed` integer,
          `idle_outcome` text,
          `time_compacting` integer,
          `time_archived` integer,
          `time_suspended` integer,
          `resume_attempts` integer DEFAULT 0 NOT NULL,
          CONSTRAINT `fk_session_v2_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO session_v2 VALUES ('ses_first', '4ebfbbd031cd2cd76ecab711e7a5a1b0f94f2af6', NULL, NULL, NULL, NULL, 'neon-meadow', '$HOME/project', '', 't', '2.2.5', NULL, NULL, NULL, NULL, NULL, NULL, 0, 3, 3, 0, 0, 0, NULL, NULL, NULL, '{"id":"m","providerID":"standin"}', 1798881090261, 1798881100884, 1798881100690, 1798881100904, NULL, 'succeeded', NULL, NULL, NULL, 0);
INSERT INTO session_v2 VALUES ('ses_d2a54b405ffeCHjh9oXVC8D49w', '4ebfbbd031cd2cd76ecab711e7a5a1b0f94f2af6', NULL, NULL, 'ses_first', '{"type":"through","messageID":"msg_2d5ab446800156Fn0E6QDmYLIr"}', 'calm-meadow', '$HOME/project', '', 't (fork #1)', '2.2.5', NULL, NULL, NULL, NULL, NULL, NULL, 0, 1, 1, 0, 0, 0, NULL, NULL, NULL, '{"id":"m","providerID":"standin"}', 1798881104866, 1798881106090, 1798881105724, 1798881106110, NULL, 'succeeded', NULL, NULL, NULL, 0);
CREATE TABLE `session_message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_v2_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session_v2`(`id`) ON DELETE CASCADE
        );
INSERT INTO session_message VALUES ('msg_2d5ab1c53001kIg2PDGtfWRt6r', 'ses_first', 'user', 5, 1798881091184, 1798881091189, '{"time":{"created":1798881091184},"text":"hello","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5ab1e93001cpjQb8q67qRbY1', 'ses_first', 'assistant', 6, 1798881091243, 1798881091599, '{"time":{"created":1798881091243,"streamed":1798881091544,"completed":1798881091572},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"tool","id":"toolu_1","name":"skill","executed":false,"state":{"status":"completed","input":{"id":"by-model"},"content":[{"type":"text","text":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n</skill_files>\n</skill_content>"}],"metadata":{"name":"by-model","directory":"$HOME/.config/opencode/skills/by-model","truncated":false}},"time":{"created":1798881091472,"ran":1798881091500,"completed":1798881091569}}],"finish":"tool-calls","rawFinish":"tool_use","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab2037001nw6qpPFaSn0T0u', 'ses_first', 'assistant', 13, 1798881091681, 1798881091784, '{"time":{"created":1798881091681,"streamed":1798881091781,"completed":1798881091783},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab20d6001Myp5Fz93q1B9Qo', 'ses_first', 'idle', 18, 1798881091798, 1798881091799, '{"time":{"created":1798881091798},"outcome":"succeeded"}');
INSERT INTO session_message VALUES ('msg_2d5ab2ee9001HRvB3ihKZio27T', 'ses_first', 'user', 22, 1798881100727, 1798881100730, '{"time":{"created":1798881100727},"text":"@by-command go","skills":[{"id":"by-command","name":"by-command","text":"<skill_content name=\"by-command\">\n# Skill: by-command\n\nSteps of by-command.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-command\n…\n…\n\n<skill_files>\n</skill_files>\n</skill_content>"}]}');
INSERT INTO session_message VALUES ('msg_2d5ab40e2001Kktcvw2Qhmw2nE', 'ses_first', 'user', 23, 1798881100736, 1798881100741, '{"time":{"created":1798881100736},"text":"…","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5ab43dd001flOFrZSo356wrc', 'ses_first', 'assistant', 24, 1798881100787, 1798881100887, '{"time":{"created":1798881100787,"streamed":1798881100875,"completed":1798881100884},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab446800156Fn0E6QDmYLIr', 'ses_first', 'idle', 29, 1798881100904, 1798881100907, '{"time":{"created":1798881100904},"outcome":"succeeded"}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_5', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'user', 5, 1798881091184, 1798881091189, '{"time":{"created":1798881091184},"text":"hello","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_6', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'assistant', 6, 1798881091243, 1798881091599, '{"time":{"created":1798881091243,"streamed":1798881091544,"completed":1798881091572},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"tool","id":"toolu_1","name":"skill","executed":false,"state":{"status":"completed","input":{"id":"by-model"},"content":[{"type":"text","text":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n</skill_files>\n</skill_content>"}],"metadata":{"name":"by-model","directory":"$HOME/.config/opencode/skills/by-model","truncated":false}},"time":{"created":1798881091472,"ran":1798881091500,"completed":1798881091569}}],"finish":"tool-calls","rawFinish":"tool_use","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_13', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'assistant', 13, 1798881091681, 1798881091784, '{"time":{"created":1798881091681,"streamed":1798881091781,"completed":1798881091783},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_18', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'idle', 18, 1798881091798, 1798881091799, '{"time":{"created":1798881091798},"outcome":"succeeded"}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_22', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'user', 22, 1798881100727, 1798881100730, '{"time":{"created":1798881100727},"text":"@by-command go","skills":[{"id":"by-command","name":"by-command","text":"<skill_content name=\"by-command\">\n# Skill: by-command\n\nSteps of by-command.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-command\n…\n…\n\n<skill_files>\n</skill_files>\n</skill_content>"}]}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_23', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'user', 23, 1798881100736, 1798881100741, '{"time":{"created":1798881100736},"text":"…","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_24', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'assistant', 24, 1798881100787, 1798881100887, '{"time":{"created":1798881100787,"streamed":1798881100875,"completed":1798881100884},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab53e200171P5CpLummYpw1_29', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'idle', 29, 1798881100904, 1798881100907, '{"time":{"created":1798881100904},"outcome":"succeeded"}');
INSERT INTO session_message VALUES ('msg_2d5ab54dc001d3vqWSy2PmpMi7', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'user', 32, 1798881105793, 1798881105794, '{"time":{"created":1798881105793},"text":"hello","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5ab57a10015SkwaODA6Kk2r8', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'assistant', 33, 1798881105862, 1798881106093, '{"time":{"created":1798881105862,"streamed":1798881106079,"completed":1798881106090},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5ab58be001sL5uFTLNu7dIvZ', 'ses_d2a54b405ffeCHjh9oXVC8D49w', 'idle', 38, 1798881106110, 1798881106111, '{"time":{"created":1798881106110},"outcome":"succeeded"}');
