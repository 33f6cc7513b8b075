CREATE TABLE skills_approvals_v1 (
    id text PRIMARY KEY,
    entries text[] NOT NULL,
    changed_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO skills_approvals_v1 (id, entries) VALUES ('11111111-1111-4111-8111-111111111111', ARRAY[
    '{"version":1,"step":"held","conversation":"11111111-1111-4111-8111-111111111111","caller":"acme","question":{"tool":"refund","arguments":{"cents":1},"guardrail":"clerk","reason":"a refund"}}'
]), ('22222222-2222-4222-8222-222222222222', ARRAY[
    '{"version":1,"step":"held","conversation":"11111111-1111-4111-8111-111111111111","caller":"acme","question":{"tool":"refund","arguments":{"cents":2},"guardrail":"clerk","reason":"a refund"}}',
    '{"version":1,"step":"denied","guardrail":"clerk","by":"ann","reason":"disputed"}'
]), ('33333333-3333-4333-8333-333333333333', ARRAY[
    '{"version":1,"step":"held","conversation":"11111111-1111-4111-8111-111111111111","caller":"acme","question":{"tool":"refund","arguments":{"cents":3},"guardrail":"clerk","reason":"a refund"}}',
    '{"version":1,"step":"approved","guardrail":"clerk","by":"ann"}',
    '{"version":1,"step":"claimed"}'
]), ('44444444-4444-4444-8444-444444444444', ARRAY[
    '{"version":1,"step":"held","conversation":"11111111-1111-4111-8111-111111111111","caller":"acme","question":{"tool":"refund","arguments":{"cents":4},"guardrail":"clerk","reason":"a refund"}}',
    '{"version":1,"step":"approved","guardrail":"clerk","by":"ann"}',
    '{"version":1,"step":"claimed"}',
    '{"version":1,"step":"answered","text":"refunded 4","is_error":false,"images":["89504e470d0a1a0a0000000d494844520000000100000001"],"files":["outputs/receipt.pdf"]}'
]);
