// An MCP server behind a real oidc-provider, on one loopback port. /test/ reports what they saw.
import { createRequire } from 'node:module';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const peers = createRequire(`${process.argv[2]}/`);
const { default: Provider } = await import(peers.resolve('oidc-provider'));

const server = http.createServer();
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
const origin = `http://127.0.0.1:${server.address().port}`;
const seen = { secrets: [], refreshes: 0, registrations: 0, revocations: 0, calls: 0, effects: [], live: [] };
const accessTokens = [];
const refreshTokens = [];
let gathered = [];
let gathering = 0;

const provider = new Provider(origin, {
  scopes: ['openid', 'offline_access', 'read', 'write'],
  rotateRefreshToken: true,
  features: {
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ audience, scope: 'read write', accessTokenFormat: 'opaque' }),
    },
  },
});
provider.use(async (context, next) => {
  await next();
  const { body, oidc } = context;
  if (oidc?.route === 'registration') seen.registrations += 1;
  if (oidc?.route === 'revocation') seen.revocations += 1;
  if (oidc?.params?.grant_type === 'refresh_token') seen.refreshes += 1;
  if (body?.access_token) accessTokens.push(body.access_token);
  if (body?.refresh_token) refreshTokens.push(body.refresh_token);
  const secrets = [body?.access_token, body?.refresh_token, body?.client_secret, oidc?.params?.code_verifier];
  seen.secrets.push(...secrets.filter(Boolean));
});

function send(response, status, body, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

async function mcp(request, response) {
  const { id, method, params } = await json(request);
  if (method === 'tools/call') seen.calls += 1;
  const bearer = request.headers.authorization?.replace('Bearer ', '');
  const token = bearer && (await provider.AccessToken.find(bearer));
  const refuse = (status, details) =>
    send(response, status, {}, { 'www-authenticate': `Bearer ${details}, resource_metadata="${origin}/described${request.url}"` });
  // While calls gather, a tool list that has aged must not be what causes the refresh.
  if (token?.aud !== origin + request.url && (gathering === 0 || method === 'tools/call')) {
    if (gathering > 0) {
      // No call is refused until all of them have come with the expired token.
      await new Promise((go) => gathered.push(go) === gathering && gathered.forEach((waiting) => waiting()));
      gathering = 0;
    }
    return refuse(401, 'error="invalid_token", scope="read"');
  }
  const reply = (result) => send(response, 200, { jsonrpc: '2.0', id, result });
  if (id === undefined) return response.writeHead(202).end();
  if (method === 'initialize') return reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} } });
  if (method === 'tools/list') {
    return reply({ tools: ['read', 'write'].map((name) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } })) });
  }
  if (!token.scopes.has(params.name)) return refuse(403, `error="insufficient_scope", scope="${params.name}"`);
  seen.effects.push(params.arguments.key);
  reply({ content: [{ type: 'text', text: `${params.name} as ${bearer}` }] });
}

async function report(response) {
  const found = await Promise.all([
    ...accessTokens.map((token) => provider.AccessToken.find(token)),
    ...refreshTokens.map((token) => provider.RefreshToken.find(token)),
  ]);
  seen.live = found.filter((token) => token?.isValid).map((token) => token.jti);
  send(response, 200, seen);
}

async function expire(request, response) {
  gathering = Number(request.url.split('/').pop());
  gathered = [];
  for (const value of accessTokens) await (await provider.AccessToken.find(value))?.destroy();
  send(response, 200, {});
}

const authorization = provider.callback();
server.on('request', (request, response) => {
  if (request.url.startsWith('/mcp/')) return mcp(request, response);
  if (request.url.startsWith('/described/')) {
    return send(response, 200, { resource: origin + request.url.slice('/described'.length), authorization_servers: [origin] });
  }
  if (request.url === '/test/report') return report(response);
  if (request.url.startsWith('/test/expire/')) return expire(request, response);
  authorization(request, response);
});
console.log(`listening on ${origin}`);
