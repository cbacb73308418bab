import{a as L,b as M}from"./shared-6.js";import{a as P}from"./shared-14.js";import{a as u,i as j,j as T}from"./shared-17.js";import{Fb as S,Gb as C,Ha as $,Jb as E,Ka as y,Oa as k,Tb as R,Vb as D,Zb as N,a as v,b as l,bc as O,c as p,d as f,e as o,lb as _,mb as a,qb as d,tb as x,vb as I,yb as w}from"./shared-18.js";var U=["entity_registry_updated","automation_reloaded","homeassistant_started"],W=10,q=b=>b.reasons.length>0&&!b.durable,c,m,e,A,H,V,Y,B,F,g,G,h=class extends T{constructor(){super(...arguments);p(this,e);this.search="";p(this,c,new E(this,[],()=>w(this.hass,"wcdcos/automations")));p(this,m,[])}updated(){l(this,m).length||!this.isConnected||f(this,m,U.map(t=>this.hass.connection.subscribeEvents(()=>l(this,c).refresh(),t)))}disconnectedCallback(){super.disconnectedCallback();for(let t of l(this,m).splice(0))t.then(s=>s()).catch(()=>{})}render(){let t=l(this,c).value;return a`<div class="page stack">
      ${O(l(this,c).error)}
      ${t&&(t.items.length?o(this,e,H).call(this,t.items,t.others):o(this,e,A).call(this,t.others))}
    </div>`}};c=new WeakMap,m=new WeakMap,e=new WeakSet,A=function(t){let s=a`${t?"None of your automations and scripts waits, counts or runs at a set time.":"You have no automations or scripts yet."}
      One that does will show here, with a switch that makes it survive restarts.
      <a href="/config/automation/dashboard">Open the automations</a>`;return a`<div class="card">${D(k,"Nothing that a restart can break",s)}</div>`},H=function(t,s){let r=this.search.toLowerCase().split(/\s+/),n=t.filter(i=>r.every(J=>`${i.name} ${i.reasons.join(" ")}`.toLowerCase().includes(J)));return a`${o(this,e,Y).call(this,t)}
      ${t.length>=W||this.search?a`<div class="row">${N("Search by name or device",i=>o(this,e,V).call(this,i))}</div>`:d}
      <div class="card list">
        ${P(n,i=>i.entity_id,i=>o(this,e,B).call(this,i))}
        ${n.length?d:a`<div class="item muted">Nothing fits these words.</div>`}
      </div>
      ${s?a`<p class="muted small">${u(this.hass,s)} more ${s===1?"has":"have"} nothing to lose in a restart.</p>`:d}`},V=function(t){this.search=t},Y=function(t){let s=t.filter(q),r=s.filter(n=>n.takes_labels);return a`<div class="card padded row wrap summary">
      <div class="grow stack tight">
        <h2>${s.length?`A restart can break ${u(this.hass,s.length)} of your automations and scripts`:"Your automations and scripts survive restarts"}</h2>
        <p class="muted">
          A restart or a power cut makes Home Assistant forget what they are waiting for. A durable
          one goes on where it was. The switch only adds the label Durable, and the runs that wait show
          under <a href=${C("jobs")}>Jobs</a>.
        </p>
      </div>
      ${r.length?a`<button class="primary" @click=${()=>o(this,e,G).call(this,r)}>
            ${r.length===1?"Make it durable":`Make all ${u(this.hass,r.length)} durable`}
          </button>`:d}
    </div>`},B=function(t){let s=t.takes_labels&&!t.by_variable,r=t.durable?"succeeded":q(t)?"waiting":"queued";return a`<div class="item">
      <span class=${r} style="color: var(--tone)">${R(t.entity_id.startsWith("script.")?y:$)}</span>
      <div class="grow stack tight">
        <p><a class="name" href=${t.url}>${t.name}</a></p>
        <p class="muted small">${t.reasons.join(" \xB7 ")||(t.wraps?"":"has nothing to lose in a restart")}</p>
        ${o(this,e,F).call(this,t)}
      </div>
      <span class="muted small roomy">${t.durable?"Durable":""}</span>
      ${L(`Durable: ${t.name}`,t.durable,s?n=>o(this,e,g).call(this,[t],n):void 0)}
    </div>`},F=function({wraps:t,by_variable:s,takes_labels:r}){return a`${t?a`<p class="alert waiting small">It wraps steps in “Submit sequence”. Its mode does not apply to them, and templates written in there are filled in at the submit. Unwrap them and make it durable instead.</p>`:d}
    ${s?a`<p class="muted small">Durable by its variable <code>wcdcos_durable</code>.</p>`:d}
    ${s||r?d:a`<p class="muted small">It has no <code>id</code>, so it cannot take a label. Give it one, or add <code>variables: {wcdcos_durable: true}</code>.</p>`}`},g=async function(t,s){let r=t.map(i=>i.entity_id),n=await this.attempt(()=>w(this.hass,"wcdcos/automations/set",{entity_ids:r,durable:s}));return await l(this,c).refresh(),n},G=async function(t){await o(this,e,g).call(this,t,!0)&&S(this,`${u(this.hass,t.length)} now ${t.length===1?"survives":"survive"} restarts.`)},h.styles=[j,M,_`
      .page { max-width: 900px; padding-top: 16px; }
      .summary { gap: 16px; }
      .summary > .grow { flex-basis: 300px; }
      .name { color: inherit; font-weight: 500; }
      .name:hover { text-decoration: underline; }
      .item p:empty { display: none; }
    `],v([I()],h.prototype,"search",2),h=v([x("wcdcos-automations")],h);export{h as Automations};
