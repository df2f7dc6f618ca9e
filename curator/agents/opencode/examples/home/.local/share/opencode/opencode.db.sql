CREATE TABLE session (id, parent_id, directory);
CREATE TABLE message (id, session_id, time_created, time_updated, data);
CREATE TABLE part (id, message_id, data);
INSERT INTO session VALUES ('example-session', NULL, 'PROJECT');
INSERT INTO message VALUES
  ('msg_1', 'example-session', 1, strftime('%s') * 1000, '{"role": "user"}'),
  ('msg_2', 'example-session', 2, strftime('%s') * 1000, '{"role": "assistant"}');
INSERT INTO part VALUES
  ('prt_1', 'msg_1', '{"type": "text", "text": "From now on, always use pnpm."}'),
  ('prt_2', 'msg_2', '{"type": "text", "text": "Understood."}');
