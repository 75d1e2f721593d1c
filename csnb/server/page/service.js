// Calls to the service. Each rejects with a function that words the failure, so that it follows the language.

const TIMEOUT_SECONDS = 20;

function failure(status, answer, token) {
  if (status === 401) return Object.assign((say) => (token ? say.wrongToken : say.needsToken), { wantsToken: true });
  if (status < 400) return (say) => say.unreadable;
  if (typeof answer?.detail !== "string") return (say) => say.failed(status);
  return status === 503 ? (say) => say.busy : (say) => say.refused(answer.detail);
}

async function exchange(path, token, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 1000 * TIMEOUT_SECONDS);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      signal: patience.signal,
    });
    return [response, await response.text()];
  } catch {
    throw patience.signal.aborted ? (say) => say.timedOut(TIMEOUT_SECONDS) : (say) => say.unreachable;
  } finally {
    clearTimeout(timer);
  }
}

async function call(path, field, token, body) {
  if (/[^!-~]/.test(token)) throw failure(401, null, token); // no header could carry it
  const [response, content] = await exchange(path, token, body);
  const answer = await new Response(content).json().catch(() => null);
  if (response.ok && answer?.[field]) return answer;
  throw failure(response.status, answer, token);
}

export const describeModel = (token) => call("v1/model", "limits", token);

export async function explain(token, text, label) {
  const answer = await call("v1/explain", "results", token, { texts: [text], label });
  return { ...answer.results[0], fingerprint: answer.model };
}
