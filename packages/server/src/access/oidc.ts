import * as oidc from "openid-client";
import type { Environment } from "../config.ts";

/** What a sign-in has to remember while the browser is away at the provider. */
export interface Challenge {
  state: string;
  verifier: string;
}

type Claims = Record<string, unknown>;

/** The server's side of OpenID Connect's code flow. */
export class OidcClient {
  readonly #issuer: string;
  readonly #id: string;
  readonly #secret: string;
  readonly #redirectUri: string;

  constructor(config: Environment) {
    this.#issuer = config.SPANREEL_OIDC_ISSUER ?? "";
    this.#id = config.SPANREEL_OIDC_CLIENT_ID ?? "";
    this.#secret = config.SPANREEL_OIDC_CLIENT_SECRET ?? "";
    this.#redirectUri = `${config.SPANREEL_PUBLIC_URL}/auth/oidc/callback`;
  }

  /** Gives the provider's page to send the browser to. */
  async begin(): Promise<Challenge & { url: string }> {
    const [state, verifier] = [oidc.randomState(), oidc.randomPKCECodeVerifier()];
    const provider = await this.#discover(oidc.None());
    const url = oidc.buildAuthorizationUrl(provider, {
      redirect_uri: this.#redirectUri,
      // Entra gives a user's principal name only with `profile`.
      scope: provider.serverMetadata().scopes_supported?.includes("profile")
        ? "openid email profile"
        : "openid email",
      state,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { state, verifier, url: url.href };
  }

  /** Gives the addresses that the provider vouches for. `query` is that of the callback. */
  async finish(query: string, challenge: Challenge): Promise<string[]> {
    // A client is registered for one way of sending its secret, and the provider does not publish which.
    // A code is not used up by a request that fails to authenticate.
    const { provider, tokens } = await this.#redeem(query, challenge, oidc.ClientSecretPost).catch(
      (error) => {
        if (error.status !== 400 && error.status !== 401) throw error;
        return this.#redeem(query, challenge, oidc.ClientSecretBasic);
      },
    );
    const claims = tokens.claims();
    const addresses = this.#addressesIn(claims ?? {});
    if (addresses.length > 0 || !claims || !provider.serverMetadata().userinfo_endpoint) return addresses;
    return this.#addressesIn(await oidc.fetchUserInfo(provider, tokens.access_token, claims.sub));
  }

  async #redeem(
    query: string,
    { state, verifier }: Challenge,
    authenticate: (secret: string) => oidc.ClientAuth,
  ): Promise<{
    provider: oidc.Configuration;
    tokens: Awaited<ReturnType<typeof oidc.authorizationCodeGrant>>;
  }> {
    const provider = await this.#discover(authenticate(this.#secret));
    const checks = { pkceCodeVerifier: verifier, expectedState: state, idTokenExpected: true };
    return {
      provider,
      tokens: await oidc.authorizationCodeGrant(provider, new URL(this.#redirectUri + query), checks),
    };
  }

  /** An issuer's name may end in a slash, which the configuration has dropped. */
  #discover(authentication: oidc.ClientAuth): Promise<oidc.Configuration> {
    const options = {
      timeout: 10,
      execute: this.#issuer.startsWith("http:") ? [oidc.allowInsecureRequests] : [],
    };
    const discover = (issuer: string): Promise<oidc.Configuration> =>
      oidc.discovery(new URL(issuer), this.#id, undefined, authentication, options);
    return discover(this.#issuer).catch((error) => {
      if (error.cause?.attribute !== "issuer") throw error;
      return discover(`${this.#issuer}/`);
    });
  }

  #addressesIn(claims: Claims): string[] {
    const { email, email_verified, xms_edov, tid, idp, preferred_username, upn } = claims;
    // Entra never sends `email_verified`. A member's addresses are set by the tenant's admins, and so are trusted
    // if the issuer is that very tenant. A guest, who has an `idp`, brings theirs from elsewhere.
    const isMember =
      typeof tid === "string" && this.#issuer.split("/").includes(tid) && (idp ?? claims.iss) === claims.iss;
    const verified = String(email_verified ?? xms_edov ?? isMember) === "true";
    return [verified && email, isMember && preferred_username, isMember && upn].flatMap((address) =>
      typeof address === "string" && /^[^@\s\p{Cc}]+@[^@\s\p{Cc}]+$/u.test(address)
        ? address.toLowerCase()
        : [],
    );
  }
}
