CREATE TABLE messages (session, folder, role, text, at);
INSERT INTO messages VALUES ('example-session', 'PROJECT', 'user', 'From now on, always use pnpm.', 1);
INSERT INTO messages VALUES ('example-session', 'PROJECT', 'agent', 'Understood.', 2);
