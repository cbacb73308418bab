import{a as T,b as j}from"./shared-2.js";import{a as O}from"./shared-6.js";import{a as m,i as P,j as L}from"./shared-16.js";import{Ca as _,Da as a,Ha as d,Ka as x,Ma as I,Pa as w,Wa as C,Xa as S,_a as E,a as v,b as c,c as p,d as g,e as i,ib as R,ja as y,kb as D,la as $,oa as k,ob as M,sb as N}from"./shared-17.js";var W=["entity_registry_updated","automation_reloaded","homeassistant_started"],z=10,q=b=>b.reasons.length>0&&!b.durable,l,u,e,A,H,V,Y,B,F,f,G,h=class extends L{constructor(){super(...arguments);p(this,e);this.search="";p(this,l,new E(this,[],()=>w(this.hass,"wcdcos/automations")));p(this,u,[])}connectedCallback(){super.connectedCallback(),g(this,u,W.map(t=>this.hass.connection.subscribeEvents(()=>c(this,l).refresh(),t)))}disconnectedCallback(){super.disconnectedCallback();for(let t of c(this,u))t.then(s=>s()).catch(()=>{})}render(){let t=c(this,l).value;return a`<div class="page stack">
      ${N(c(this,l).error)}
      ${t&&(t.items.length?i(this,e,H).call(this,t.items,t.others):i(this,e,A).call(this,t.others))}
    </div>`}};l=new WeakMap,u=new WeakMap,e=new WeakSet,A=function(t){let s=a`${t?"None of your automations and scripts waits, counts or runs at a set time.":"You have no automations or scripts yet."}
      One that does will show here, with a switch that makes it survive restarts.
      <a href="/config/automation/dashboard">Open the automations</a>`;return a`<div class="card">${D(k,"Nothing that a restart can break",s)}</div>`},H=function(t,s){let r=this.search.toLowerCase().split(/\s+/),n=t.filter(o=>r.every(J=>`${o.name} ${o.reasons.join(" ")}`.toLowerCase().includes(J)));return a`${i(this,e,Y).call(this,t)}
      ${t.length>=z||this.search?a`<div class="row">${M("Search by name or device",o=>i(this,e,V).call(this,o))}</div>`:d}
      <div class="card list">
        ${O(n,o=>o.entity_id,o=>i(this,e,B).call(this,o))}
        ${n.length?d:a`<div class="item muted">Nothing fits these words.</div>`}
      </div>
      ${s?a`<p class="muted small">${m(this.hass,s)} more ${s===1?"has":"have"} nothing to lose in a restart.</p>`:d}`},V=function(t){this.search=t},Y=function(t){let s=t.filter(q),r=s.filter(n=>n.takes_labels);return a`<div class="card padded row wrap summary">
      <div class="grow stack tight">
        <h2>${s.length?`A restart can break ${m(this.hass,s.length)} of your automations and scripts`:"Your automations and scripts survive restarts"}</h2>
        <p class="muted">
          A restart or a power cut makes Home Assistant forget what they are waiting for. A durable
          one goes on where it was. The switch only adds the label Durable, and the runs that wait show
          under <a href=${S("jobs")}>Jobs</a>.
        </p>
      </div>
      ${r.length?a`<button class="primary" @click=${()=>i(this,e,G).call(this,r)}>
            ${r.length===1?"Make it durable":`Make all ${m(this.hass,r.length)} durable`}
          </button>`:d}
    </div>`},B=function(t){let s=t.takes_labels&&!t.by_variable,r=t.durable?"succeeded":q(t)?"waiting":"queued";return a`<div class="item">
      <span class=${r} style="color: var(--tone)">${R(t.entity_id.startsWith("script.")?$:y)}</span>
      <div class="grow stack tight">
        <p><a class="name" href=${t.url}>${t.name}</a></p>
        <p class="muted small">${t.reasons.join(" \xB7 ")||(t.wraps?"":"has nothing to lose in a restart")}</p>
        ${i(this,e,F).call(this,t)}
      </div>
      <span class="muted small roomy">${t.durable?"Durable":""}</span>
      ${T(`Durable: ${t.name}`,t.durable,s?n=>i(this,e,f).call(this,[t],n):void 0)}
    </div>`},F=function({wraps:t,by_variable:s,takes_labels:r}){return a`${t?a`<p class="alert waiting small">It wraps steps in “Submit sequence”. Their templates are filled in when they are submitted, and its mode does not apply to them. Move them out of that action and make it durable instead.</p>`:d}
    ${s?a`<p class="muted small">Durable by its variable <code>wcdcos_durable</code>.</p>`:d}
    ${s||r?d:a`<p class="muted small">It has no <code>id</code>, so it cannot take a label. Give it one, or add <code>variables: {wcdcos_durable: true}</code>.</p>`}`},f=async function(t,s){let r=t.map(o=>o.entity_id),n=await this.attempt(()=>w(this.hass,"wcdcos/automations/set",{entity_ids:r,durable:s}));return await c(this,l).refresh(),n},G=async function(t){await i(this,e,f).call(this,t,!0)&&C(this,`${m(this.hass,t.length)} now ${t.length===1?"survives":"survive"} restarts.`)},h.styles=[P,j,_`
      .page { max-width: 900px; padding-top: 16px; }
      .summary { gap: 16px; }
      .summary > .grow { flex-basis: 300px; }
      .name { color: inherit; font-weight: 500; }
      .name:hover { text-decoration: underline; }
      .item p:empty { display: none; }
    `],v([I()],h.prototype,"search",2),h=v([x("wcdcos-automations")],h);export{h as Automations};
