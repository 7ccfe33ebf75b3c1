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
INSERT INTO session VALUES ('ses_d2a5496bcffeWpHCe505ONJSBD', 'global', NULL, NULL, 'kind-garden', '$HOME/project', 'tmp/case-EeFAPY/h/project', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 2, 2, 0, 0, 0, NULL, '[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]', 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798881110339, 1798881115041, NULL, NULL);
INSERT INTO session VALUES ('ses_d2a547541ffeWUjMAy1LklOa03', 'global', NULL, NULL, 'kind-otter', '$HOME/project', 'tmp/case-EeFAPY/h/project', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 1, 1, 0, 0, 0, NULL, '[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]', 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798881118910, 1798881123362, NULL, NULL);
INSERT INTO session VALUES ('ses_d2a543ec6ffewdKfw5TdeNjSP0', 'global', NULL, NULL, 'kind-knight', '$HOME/project', 'tmp/case-EeFAPY/h/project', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 2, 2, 0, 0, 0, NULL, '[{"permission":"question","pattern":"*","action":"deny"},{"permission":"plan_enter","pattern":"*","action":"deny"},{"permission":"plan_exit","pattern":"*","action":"deny"}]', 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798881132857, 1798881137686, NULL, NULL);
CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO message VALUES ('msg_2d5ab69c9001HunRBXvvOT4bEg', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881110473, 1798881110495, '{"role":"user","time":{"created":1798881110473},"agent":"build","model":{"providerID":"standin","modelID":"m"}}');
INSERT INTO message VALUES ('msg_2d5ab7401001OWa7C12hE5M69x', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881113090, 1798881114747, '{"parentID":"msg_2d5ab69c9001HunRBXvvOT4bEg","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798881113090,"completed":1798881114747},"finish":"tool-calls"}');
INSERT INTO message VALUES ('msg_2d5ab7a83001C2QFGjL4lAcloU', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114755, 1798881114942, '{"parentID":"msg_2d5ab69c9001HunRBXvvOT4bEg","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798881114755,"completed":1798881114925},"finish":"stop"}');
INSERT INTO message VALUES ('msg_2d5ab95080010mHLfBq16e4nHd', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881121544, 1798881121573, '{"role":"user","time":{"created":1798881121544},"agent":"build","model":{"providerID":"standin","modelID":"m"}}');
INSERT INTO message VALUES ('msg_2d5ab956a001DXM286c5YivO9H', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881121642, 1798881123300, '{"parentID":"msg_2d5ab95080010mHLfBq16e4nHd","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798881121642,"completed":1798881123299},"finish":"stop"}');
INSERT INTO message VALUES ('msg_2d5abc1e2001ySFZpRLMVpjbGL', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881133026, 1798881133061, '{"role":"user","time":{"created":1798881133026},"agent":"build","model":{"providerID":"standin","modelID":"m"}}');
INSERT INTO message VALUES ('msg_2d5abcc70001Y2bpCY2Qofvhbv', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881135729, 1798881137436, '{"parentID":"msg_2d5abc1e2001ySFZpRLMVpjbGL","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798881135729,"completed":1798881137435},"finish":"tool-calls"}');
INSERT INTO message VALUES ('msg_2d5abd329001X0ZCIQN0iy7MT0', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137449, 1798881137605, '{"parentID":"msg_2d5abc1e2001ySFZpRLMVpjbGL","role":"assistant","mode":"build","agent":"build","path":{"cwd":"$HOME/project","root":"/"},"cost":0,"tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"m","providerID":"standin","time":{"created":1798881137449,"completed":1798881137604},"finish":"stop"}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO part VALUES ('prt_2d5ab69d7001QA36HV9MnB8rkP', 'msg_2d5ab69c9001HunRBXvvOT4bEg', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881110496, 1798881110513, '{"type":"text","text":"hello"}');
INSERT INTO part VALUES ('prt_2d5ab79f7001alJehHGhlTOovE', 'msg_2d5ab7401001OWa7C12hE5M69x', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114615, 1798881114623, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2d5ab7a00001zcUzApbEQnjJ3a', 'msg_2d5ab7401001OWa7C12hE5M69x', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114624, 1798881114708, '{"type":"tool","tool":"skill","callID":"toolu_5","state":{"status":"completed","input":{"name":"by-model"},"output":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n\n</skill_files>\n</skill_content>","metadata":{"name":"by-model","dir":"$HOME/.config/opencode/skills/by-model","truncated":false},"title":"Loaded skill: by-model","time":{"start":1798881114654,"end":1798881114707}}}');
INSERT INTO part VALUES ('prt_2d5ab7a690012ybwpTZVUfid80', 'msg_2d5ab7401001OWa7C12hE5M69x', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114729, 1798881114730, '{"reason":"tool-calls","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2d5ab7af4001wShKhHOyCO17gm', 'msg_2d5ab7a83001C2QFGjL4lAcloU', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114868, 1798881114877, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2d5ab7afe001eL1sR8a33HSB1m', 'msg_2d5ab7a83001C2QFGjL4lAcloU', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114879, 1798881114897, '{"type":"text","text":"Done.","time":{"start":1798881114878,"end":1798881114880}}');
INSERT INTO part VALUES ('prt_2d5ab7b13001rutuF1RbTM8pJV', 'msg_2d5ab7a83001C2QFGjL4lAcloU', 'ses_d2a5496bcffeWpHCe505ONJSBD', 1798881114899, 1798881114899, '{"reason":"stop","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2d5ab9517001WQtLhWgte8DD4K', 'msg_2d5ab95080010mHLfBq16e4nHd', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881121575, 1798881121586, '{"type":"text","text":"Steps of by-command.\n\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-command\n…"}');
INSERT INTO part VALUES ('prt_2d5ab9ba7001A7PkoQP2iSUj58', 'msg_2d5ab956a001DXM286c5YivO9H', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881123239, 1798881123253, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2d5ab9bb8001A8fKSjYbXtG81D', 'msg_2d5ab956a001DXM286c5YivO9H', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881123256, 1798881123277, '{"type":"text","text":"Done.","time":{"start":1798881123256,"end":1798881123272}}');
INSERT INTO part VALUES ('prt_2d5ab9bd40015DkDG1gCLXXEP4', 'msg_2d5ab956a001DXM286c5YivO9H', 'ses_d2a547541ffeWUjMAy1LklOa03', 1798881123284, 1798881123285, '{"reason":"stop","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2d5abc1f9001twPz7I6ZRPjcut', 'msg_2d5abc1e2001ySFZpRLMVpjbGL', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881133062, 1798881133070, '{"type":"text","text":"hello"}');
INSERT INTO part VALUES ('prt_2d5abd276001BdIGjbleIHbdNj', 'msg_2d5abcc70001Y2bpCY2Qofvhbv', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137270, 1798881137277, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2d5abd27f001ByCYUM4svdpoij', 'msg_2d5abcc70001Y2bpCY2Qofvhbv', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137279, 1798881137387, '{"type":"tool","tool":"skill","callID":"toolu_10","state":{"status":"completed","input":{"name":"by-model"},"output":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n\n</skill_files>\n</skill_content>","metadata":{"name":"by-model","dir":"$HOME/.config/opencode/skills/by-model","truncated":false},"title":"Loaded skill: by-model","time":{"start":1798881137299,"end":1798881137387}}}');
INSERT INTO part VALUES ('prt_2d5abd303001nkBSmLeku5bcJn', 'msg_2d5abcc70001Y2bpCY2Qofvhbv', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137411, 1798881137412, '{"reason":"tool-calls","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
INSERT INTO part VALUES ('prt_2d5abd377001OUcB3ZvUW4R9Js', 'msg_2d5abd329001X0ZCIQN0iy7MT0', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137527, 1798881137536, '{"type":"step-start"}');
INSERT INTO part VALUES ('prt_2d5abd3830012COVhT2AaDyKzo', 'msg_2d5abd329001X0ZCIQN0iy7MT0', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137539, 1798881137577, '{"type":"text","text":"Done.","time":{"start":1798881137539,"end":1798881137561}}');
INSERT INTO part VALUES ('prt_2d5abd3aa001wVu0rn270PZ2Tb', 'msg_2d5abd329001X0ZCIQN0iy7MT0', 'ses_d2a543ec6ffewdKfw5TdeNjSP0', 1798881137578, 1798881137579, '{"reason":"stop","type":"step-finish","tokens":{"total":2,"input":1,"output":1,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0}');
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
          `time_compacting` integer,
          `time_archived` integer,
          `time_suspended` integer, `resume_attempts` integer DEFAULT 0 NOT NULL, `time_idle` integer, `time_viewed` integer, `idle_outcome` text, `time_busy` integer,
          CONSTRAINT `fk_session_v2_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO session_v2 VALUES ('ses_d2a5496bcffeWpHCe505ONJSBD', 'c96d0a6b5010ae241f6dcd0216262e8331748116', NULL, NULL, NULL, NULL, 'kind-garden', '$HOME/project', '', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 2, 2, 0, 0, 0, NULL, NULL, 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798881110339, 1798881115041, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL);
INSERT INTO session_v2 VALUES ('ses_d2a547541ffeWUjMAy1LklOa03', 'c96d0a6b5010ae241f6dcd0216262e8331748116', NULL, NULL, NULL, NULL, 'kind-otter', '$HOME/project', '', 't', '1.19.5', NULL, 0, 0, 0, NULL, NULL, 0, 1, 1, 0, 0, 0, NULL, NULL, 'build', '{"id":"m","providerID":"standin","variant":"default"}', 1798881118910, 1798881123362, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL);
INSERT INTO session_v2 VALUES ('ses_d2a5455a9ffeM3Z08N7Jzi02Ow', 'c96d0a6b5010ae241f6dcd0216262e8331748116', NULL, NULL, NULL, NULL, 'kind-knight', '$HOME/project', '', 't', '2.2.5', NULL, NULL, NULL, NULL, NULL, NULL, 0, 2, 2, 0, 0, 0, NULL, NULL, NULL, '{"id":"m","providerID":"standin"}', 1798881127615, 1798881129024, NULL, NULL, NULL, 0, 1798881129037, NULL, 'succeeded', 1798881128555);
CREATE TABLE "session_message" (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `type` text NOT NULL,
          `seq` integer NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_session_message_session_id_session_v2_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session_v2`(`id`) ON DELETE CASCADE
        );
INSERT INTO session_message VALUES ('msg_2d5ab69c9001HunRBXvvOT4bEg', 'ses_d2a5496bcffeWpHCe505ONJSBD', 'user', 0, 1798881110473, 1798881110495, '{"text":"hello","time":{"created":1798881110473}}');
INSERT INTO session_message VALUES ('msg_2d5ab7401001OWa7C12hE5M69x', 'ses_d2a5496bcffeWpHCe505ONJSBD', 'assistant', 1, 1798881113090, 1798881114747, '{"agent":"build","model":{"providerID":"standin","id":"m","variant":"default"},"content":[{"type":"tool","id":"toolu_5","name":"skill","state":{"status":"completed","input":{"name":"by-model"},"content":[{"type":"text","text":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n\n</skill_files>\n</skill_content>"}],"metadata":{"name":"by-model","dir":"$HOME/.config/opencode/skills/by-model","truncated":false}},"time":{"created":1798881114654,"completed":1798881114707}}],"finish":"tool-calls","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}},"time":{"created":1798881113090,"completed":1798881114747}}');
INSERT INTO session_message VALUES ('msg_2d5ab7a83001C2QFGjL4lAcloU', 'ses_d2a5496bcffeWpHCe505ONJSBD', 'assistant', 2, 1798881114755, 1798881114942, '{"agent":"build","model":{"providerID":"standin","id":"m","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}},"time":{"created":1798881114755,"completed":1798881114942}}');
INSERT INTO session_message VALUES ('msg_2d5ab7a83001kXS5nUFshq1Y3J', 'ses_d2a5496bcffeWpHCe505ONJSBD', 'system', 3, 1798881114755, 1798881114942, '{"text":"…","time":{"created":1798881114755}}');
INSERT INTO session_message VALUES ('msg_2d5ab95080010mHLfBq16e4nHd', 'ses_d2a547541ffeWUjMAy1LklOa03', 'user', 0, 1798881121544, 1798881121573, '{"text":"Steps of by-command.\n\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-command\n…","time":{"created":1798881121544}}');
INSERT INTO session_message VALUES ('msg_2d5ab956a001DXM286c5YivO9H', 'ses_d2a547541ffeWUjMAy1LklOa03', 'assistant', 1, 1798881121642, 1798881123300, '{"agent":"build","model":{"providerID":"standin","id":"m","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}},"time":{"created":1798881121642,"completed":1798881123300}}');
INSERT INTO session_message VALUES ('msg_2d5abaebd0015AQVZxfiaCavyA', 'ses_d2a5455a9ffeM3Z08N7Jzi02Ow', 'user', 5, 1798881128605, 1798881128609, '{"time":{"created":1798881128605},"text":"hello","files":[]}');
INSERT INTO session_message VALUES ('msg_2d5abb0af001BSnFmr0GmFpP7U', 'ses_d2a5455a9ffeM3Z08N7Jzi02Ow', 'assistant', 6, 1798881128643, 1798881128893, '{"time":{"created":1798881128643,"streamed":1798881128848,"completed":1798881128876},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"tool","id":"toolu_8","name":"skill","executed":false,"state":{"status":"completed","input":{"id":"by-model"},"content":[{"type":"text","text":"<skill_content name=\"by-model\">\n# Skill: by-model\n\nSteps of by-model.\n\nBase directory for this skill: $HOME/.config/opencode/skills/by-model\n…\n…\n\n<skill_files>\n</skill_files>\n</skill_content>"}],"metadata":{"name":"by-model","directory":"$HOME/.config/opencode/skills/by-model","truncated":false}},"time":{"created":1798881128746,"ran":1798881128776,"completed":1798881128873}}],"finish":"tool-calls","rawFinish":"tool_use","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5abb1d9001TQBS9IasRVrcT6', 'ses_d2a5455a9ffeM3Z08N7Jzi02Ow', 'assistant', 13, 1798881128953, 1798881129026, '{"time":{"created":1798881128953,"streamed":1798881129021,"completed":1798881129024},"agent":"build","model":{"id":"m","providerID":"standin","variant":"default"},"content":[{"type":"text","text":"Done."}],"finish":"stop","rawFinish":"end_turn","cost":0,"tokens":{"input":1,"output":1,"reasoning":0,"cache":{"read":0,"write":0}}}');
INSERT INTO session_message VALUES ('msg_2d5abb24d0010XDABt22qx3M32', 'ses_d2a5455a9ffeM3Z08N7Jzi02Ow', 'idle', 18, 1798881129037, 1798881129038, '{"time":{"created":1798881129037},"outcome":"succeeded"}');
