import{b as It}from"./shared-7.js";import"./shared-8.js";import{c as Gt}from"./shared-10.js";import{a as zt}from"./shared-12.js";import{a as Y}from"./shared-13.js";import{a as wt}from"./shared-14.js";import{a as rt,f as Wt,h as U,i as q,j as D}from"./shared-17.js";import{$ as ht,C as Tt,Ga as Lt,J as tt,Jb as k,Kb as C,Lb as S,Mb as yt,Nb as bt,Pb as Ut,Sb as qt,Tb as w,Ub as Bt,a as g,ab as Nt,b as d,bb as j,c as v,cb as r,d as Dt,e as n,f as mt,gb as f,i as V,jb as E,k as Ft,kb as F,la as ut,lb as R,mb as gt,na as et,nb as Ht,ob as Rt,pa as Pt,pb as it,rb as G,ua as st,v as z,vb as ft,wb as O,xb as vt,zb as M}from"./shared-18.js";function T(a,m,t){return Rt(a,`wcdcos/chat/${m}`,t)}async function at(a){let{apps:m}=await it(a,"apps.list",{});return Object.fromEntries(m.flatMap(t=>Object.entries(t.functions??t.exports).map(([s,e])=>[`${t.name}.${s}`,e])))}var K,P,y,ot,$t,Yt,xt,Kt,B=class extends D{constructor(){super(...arguments);v(this,y);this.search="";v(this,K,new M(this,["apps"],()=>at(this.hass)));v(this,P,new M(this,["apps","jobs"],async()=>(await G(this.hass,"get_notes",{},!0)).notes))}render(){let{value:t,error:s}=d(this,P);if(!t)return w(s);let e=this.search.toLowerCase().split(/\s+/),i=t.filter(h=>e.every(u=>`${h.topic} ${h.note}`.toLowerCase().includes(u))),o=h=>{this.search=h},p=t.length?S(ut,"No note has these words",""):S(ut,"No agent has noted anything for you","Tell one to remember something. It then knows that in every run for you, and in none for others.");return r`
      <div class="row wrap">
        ${Ut("Search your notes",o)}
        ${d(this,y,ot).length?r`<button @click=${()=>n(this,y,xt).call(this)}>${k(st)}Add a note</button>`:f}
      </div>
      ${w(s)}
      <div class="card list">${i.length?i.map(h=>n(this,y,Yt).call(this,h)):p}</div>
    `}};K=new WeakMap,P=new WeakMap,y=new WeakSet,ot=function(){return Object.entries(d(this,K).value??{}).filter(([,s])=>s.memory).map(([s])=>s)},$t=function(t){return d(this,K).value?.[t]?.title??t},Yt=function(t){return r`<div class="item">
      <div class="grow">
        <p><b>${t.topic}</b></p>
        <p style="white-space: pre-wrap">${t.note}</p>
        <p class="muted small">${n(this,y,$t).call(this,t.agent)}${t.at&&` \xB7 ${U(this.hass,t.at)}`}</p>
      </div>
      ${d(this,y,ot).includes(t.agent)?C(Pt,`Change the note ${t.topic}`,()=>n(this,y,xt).call(this,t)):f}
      ${C(tt,`Delete the note ${t.topic}`,()=>n(this,y,Kt).call(this,t))}
    </div>`},xt=function(t){return Y(this,{title:t?"Change the note":"Add a note",body:r`
        ${t?f:r`<label>Agent<select name="agent">
                ${d(this,y,ot).map(s=>r`<option value=${s}>${n(this,y,$t).call(this,s)}</option>`)}
              </select></label>`}
        <label>Topic<input name="topic" required maxlength="80" autocomplete="off" .value=${t?.topic??""}></label>
        <label>Note<textarea name="note" required maxlength="500" rows="5" style="font: inherit" .value=${t?.note??""}></textarea></label>
      `,confirm:"Save",submit:async({agent:s=t?.agent,topic:e="",note:i})=>{let o=e.trim(),p=o!==t?.topic;if(p&&d(this,P).value?.some(h=>h.agent===s&&h.topic===o))throw new Error(`There is already a note on "${o}". Change that one.`);await G(this.hass,"set_note",{agent:s,topic:o,note:i}),t&&p&&await G(this.hass,"delete_note",{agent:s,topic:t.topic}),await d(this,P).refresh()}})},Kt=function({agent:t,topic:s,note:e}){return Y(this,{title:`Delete the note "${s}"?`,body:r`<p>${e}</p>`,confirm:"Delete",danger:!0,submit:async()=>{await G(this.hass,"delete_note",{agent:t,topic:s}),await d(this,P).refresh()}})},B.styles=[q,j`:host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }`],g([R()],B.prototype,"search",2),B=g([E("wcdcos-chat-notes")],B);var kt=(a,m)=>Object(a)[m];function me(a){return a.split(/\*\*(\S.*?)\*\*/).map((m,t)=>t%2?r`<b>${m}</b>`:m)}function nt(a,m=[]){return r`<div class="bubble mine"><p>${a}</p>
    ${m.map(t=>r`<div class="small muted">${k(et)}${t}</div>`)}
  </div>`}function _t(a){return r`<div class="bubble"><p>${me(a)}</p></div>`}function Jt(a,m,t){let s=e=>typeof e=="string"?e:a.text;switch(a.type){case"prompt":return a.follow_up?r`<p class="muted small">${k(V)} Follow-up: ${a.text}</p>`:nt(s(a.prompt),a.attachments);case"remark":return _t(a.text);case"answer":return _t(s(kt(a.answer,"answer")));case"failure":return w(a.text);case"call":return he(a,m,t);case"problem":return a.reply==null?r`<p class="muted small">${a.text}</p>`:f;default:return f}}function he(a,m,t){let s=b=>m.find(Z=>Z.type===b&&Z.call===a.entry),[e,i]=[s("approval"),s("result")],o=kt(i?.result,"answer");if(a.tool==="ask_user"&&typeof o=="string")return[_t(String(kt(a.arguments,"question"))),nt(o)];let[p,h]=t?["cancelled","No result"]:["running","Under way"];e?.approved===!1?[p,h]=["cancelled","Not approved"]:i&&([p,h]=i.error?["failed","Failed"]:["succeeded","Done"]);let u=Object.values(Object(a.arguments)).flat();return r`<details class="call">
    <summary class="row">
      ${k(Nt)}
      <span class="grow clip">${a.tool?.replace(/^.*__/,"")}
        <span class="muted">${u.filter(b=>typeof b!="object").join(", ")}</span>
      </span>
      <span class="badge ${p}">${e?.approved?`Approved \xB7 ${h}`:h}</span>
    </summary>
    <div class="stack">
      ${bt("Arguments",yt(a.arguments))}
      ${i?.error?w(i.error.message):i?.result!=null?bt("Result",yt(i.result)):f}
    </div>
  </details>`}var Qt=j`
  .bubble {
    align-self: start; max-width: min(85%, 720px); padding: 8px 14px; border-radius: 16px;
    background: color-mix(in srgb, var(--primary-text-color) 7%, transparent);
  }
  .bubble p { white-space: pre-wrap; }
  .mine { align-self: end; background: color-mix(in srgb, var(--primary-color) 16%, transparent); }
  .small .icon { width: 16px; height: 16px; }
  .call { max-width: 720px; border: var(--line); border-radius: 8px; font-size: 13px; }
  .call summary { padding: 6px 10px; cursor: pointer; }
  .call summary .icon { width: 16px; height: 16px; color: var(--secondary-text-color); }
  .call > .stack { padding: 4px 10px 10px; }
`;var Xt=200,ue=1e3,Zt=10,ge=20*1024*1024,J,L,N,c,lt,Vt,te,ee,St,se,At,ie,re,$=class extends D{constructor(){super(...arguments);v(this,c);this.agent="";this.conversation="";this.heading="";this.limit=Xt;this.files=[];this.isSending=!1;v(this,J,[]);v(this,L,!0);v(this,N,new M(this,["jobs","approvals","documents"],async()=>{let t={...d(this,c,lt),limit:this.limit,sent:d(this,J).slice(-20)},s=await T(this.hass,"get",t),e=i=>i?.approvals.map(({token:o})=>o).join();return e(d(this,N).value)&&e(s)!==e(d(this,N).value)&&Ht(),s},()=>this.limit))}firstUpdated(){matchMedia("(pointer: fine)").matches&&this.field?.focus()}updated(){d(this,L)&&this.log?.scrollTo(0,this.log.scrollHeight)}render(){let{value:t,error:s}=d(this,N),e=({currentTarget:i})=>{let o=i;Dt(this,L,o.scrollHeight-o.scrollTop-o.clientHeight<40)};return r`
      <header class="row">
        <a class="button round back" href=${O("chat","talk")} aria-label="All conversations">${k(Ft)}</a>
        <h3 class="grow clip">${this.heading}</h3>
      </header>
      <div class="log" role="log" aria-label="Conversation" @scroll=${e}>
        ${t&&n(this,c,Vt).call(this,t)} ${w(s)}
      </div>
      ${this.partner?n(this,c,se).call(this):r`<p class="muted padded">You cannot talk to this agent. It was removed, or is not open to you.</p>`}
    `}};J=new WeakMap,L=new WeakMap,N=new WeakMap,c=new WeakSet,lt=function(){return{agent:this.agent,conversation_id:this.conversation}},Vt=function({messages:t,runs:s,approvals:e,has_earlier:i}){if(!t.length&&!s.length)return S(z,"A new conversation",this.partner?.description);let o=new Map;for(let l of t)o.set(l.job_id,[...o.get(l.job_id)??[],l]);let p=new Map(s.map(l=>[l.job_id,l])),h=l=>!o.has(l)&&p.get(l)?.follow_up,u=l=>Date.parse(o.get(l)?.[0]?.at??p.get(l)?.created_at??""),Z=[...new Set([...o.keys(),...p.keys()])].filter(l=>!h(l)).sort((l,I)=>u(l)-u(I)),ce=()=>{[this.limit,mt(this,L)._]=[this.limit+Xt,!1]};return r`
      ${i&&this.limit<ue?r`<button class="earlier" @click=${ce}>Show earlier messages</button>`:f}
      ${wt(Z,l=>l,l=>{let[I=[],H]=[o.get(l),p.get(l)],Ct=e.filter(A=>A.run===l);return r`
            ${H&&!I.length?nt(H.prompt):I.map(A=>Jt(A,I,!H||!!H.finished_at))}
            ${wt(Ct,({token:A})=>A,A=>r`<div class="alert waiting request row wrap">
                <div class="grow" style="flex-basis: 240px">
                  ${A.question?f:r`<p><b>${A.title}</b></p>`}
                  <p style="white-space: pre-wrap">${A.message}</p>
                </div>
                ${It(this,A)}
              </div>`)}
            ${H&&n(this,c,te).call(this,H,Ct.length>0)}
          `})}
      ${s.filter(l=>h(l.job_id)&&!l.finished_at).map(l=>n(this,c,ee).call(this,l))}
    `},te=function(t,s){if(t.state==="cancelled")return r`<p class="muted small">Stopped.</p>`;if(t.finished_at)return w(t.error?.message);let e="Working. It goes on if you leave this page.";return s?e="Waiting for your answer.":t.is_held?e="Waiting for somebody else to answer a request.":t.is_stuck&&(e="Waiting until the agent's app is fixed."),r`<div class="row muted small" role="status">${e}${n(this,c,St).call(this,t,"Stop")}</div>`},ee=function(t){return r`<div class="row muted small">
      ${k(V)}<p>Follow-up at ${U(this.hass,t.due_at)}: ${t.prompt}</p>${n(this,c,St).call(this,t,"Cancel")}
    </div>`},St=function({job_id:t},s){return r`<button class="slim" @click=${()=>this.attempt(()=>T(this.hass,"stop",{...d(this,c,lt),job_id:t}))}>${s}</button>`},se=function(){let t=e=>{e.key!=="Enter"||e.shiftKey||e.isComposing||(e.preventDefault(),this.field?.form?.requestSubmit())},s=e=>()=>{this.files=this.files.filter(i=>i!==e)};return r`<form class="composer" @submit=${n(this,c,ie)}>
      <div class="row wrap">
        ${this.files.map(e=>r`<span class="badge"><span class="clip">${e.name}</span>${C(Tt,`Remove ${e.name}`,s(e))}</span>`)}
      </div>
      <div class="row" style="align-items: end">
        ${C(et,"Attach a picture or PDF",()=>Gt(e=>n(this,c,At).call(this,e)))}
        <textarea class="grow" rows="1" placeholder="Message" aria-label="Message" ?readonly=${this.isSending}
          @keydown=${t} @paste=${e=>n(this,c,At).call(this,[...e.clipboardData?.files??[]])}></textarea>
        <button class="primary send" aria-label="Send" ?disabled=${this.isSending}>${k(Lt)}</button>
      </div>
    </form>`},At=function(t){let s=[...this.files,...t],e=t.find(i=>!/^image\/|^application\/pdf$/.test(i.type));e?ft(this,`"${e.name}" is neither a picture nor a PDF.`):s.length>Zt||s.reduce((i,o)=>i+o.size,0)>ge?ft(this,`A message takes at most ${Zt} attachments, of 20 MiB in all.`):this.files=s},ie=async function(t){t.preventDefault();let s=t.target,e=this.field?.value.trim()||(this.files.length?"See the attachment.":"");!e||this.isSending||(this.isSending=!0,await this.attempt(async()=>{let i=await Promise.all(this.files.map(o=>n(this,c,re).call(this,o)));d(this,J).push((await T(this.hass,"send",{...d(this,c,lt),text:e,files:i})).job_id),[this.files,mt(this,L)._]=[[],!0],s.reset(),d(this,N).refresh()}),this.isSending=!1)},re=async function(t){let s=new FormData;s.append("file",t);let e=await this.hass.fetchWithAuth("/api/file_upload",{method:"POST",body:s});if(!e.ok)throw new Error(`"${t.name}" was not uploaded: ${await e.text()}`);return(await e.json()).file_id},$.styles=[Bt,Qt,j`
      :host { display: flex; flex-direction: column; min-height: 0; }
      header { min-height: 48px; padding: 0 16px; border-bottom: var(--line); }
      .back { display: none; margin-inline-start: -8px; }
      .log { flex: 1; display: flex; flex-direction: column; gap: 8px; padding: 16px; overflow: hidden auto; }
      .log > * { flex: none; }
      .earlier { align-self: center; }
      .request { max-width: 720px; }
      .slim { min-height: 28px; padding: 0 12px; }
      .composer { padding: 8px; border-top: var(--line); }
      .composer .badge { max-width: 100%; margin-bottom: 8px; padding-inline-end: 0; }
      .badge .round { min-height: 28px; }
      textarea { max-height: 160px; field-sizing: content; resize: none; border-radius: 18px; }
      .send { width: 36px; padding: 0; }
      @container (max-width: 760px) {
        .back { display: inline-flex; }
        .log { padding: 12px 8px; }
      }
    `],g([F()],$.prototype,"agent",2),g([F()],$.prototype,"conversation",2),g([F()],$.prototype,"heading",2),g([F({attribute:!1})],$.prototype,"partner",2),g([R()],$.prototype,"limit",2),g([R()],$.prototype,"files",2),g([R()],$.prototype,"isSending",2),g([gt(".log")],$.prototype,"log",2),g([gt("textarea")],$.prototype,"field",2),$=g([E("wcdcos-chat-thread")],$);var jt=30,Mt=(a,m)=>a.reduce((t,s)=>t+m(s),0),pt,ct,x,ae,dt,Et,Ot,Q=class extends D{constructor(){super(...arguments);v(this,x);v(this,pt,new M(this,["apps"],()=>at(this.hass)));v(this,ct,new M(this,["jobs"],()=>it(this.hass,"usage.list",{days:jt})))}render(){let{value:t,error:s}=d(this,ct);if(!t)return w(s);let e=[...new Set(t.usage.map(i=>i.function))].sort();if(!e.length){let i=this.hass.user.is_admin?S(ht,`No model was asked in the last ${jt} days`,"Calls and tokens show here, for each agent."):S(ht,"There is no usage that you may see","It shows for the apps whose jobs an administrator lets you read.");return r`<div class="card">${i}</div>`}return r`
      ${w(s)}
      <div class="tiles">${e.map(i=>n(this,x,ae).call(this,i,t.usage,t.today))}</div>
      ${t.usage.some(i=>i.estimated)?r`<p class="muted small">≈ marks an estimate, where the provider gives no count.</p>`:f}
    `}};pt=new WeakMap,ct=new WeakMap,x=new WeakSet,ae=function(t,s,e){let i=s.filter(u=>u.function===t),o=i.filter(u=>u.day===e),p=d(this,pt).value?.[t],h=Mt(o,u=>u.input_tokens+u.output_tokens);return r`<section class="card padded stack" aria-label=${p?.title??t}>
      <h3>${p?.title??t}</h3>
      ${n(this,x,Et).call(this,"Model calls today","",Mt(o,u=>u.calls),p?.daily_calls)}
      ${n(this,x,Et).call(this,"Tokens today",n(this,x,dt).call(this,o),h,p?.daily_tokens)}
      <table>
        <thead><tr><th></th><th>Calls</th><th>Tokens in</th><th>Tokens out</th></tr></thead>
        <tbody>${n(this,x,Ot).call(this,`${jt} days`,i)}</tbody>
      </table>
      <details>
        <summary class="muted small">By day</summary>
        <table><tbody>${i.map(u=>n(this,x,Ot).call(this,Wt(this.hass,u.day),[u]))}</tbody></table>
      </details>
    </section>`},dt=function(t){return t.some(s=>s.estimated)?"\u2248 ":""},Et=function(t,s,e,i){return r`<div class="stack tight">
      <div class="row">
        <span class="grow">${t}</span>
        ${i&&e>=i?r`<span class="badge failed">At its cap</span>`:f}
        <span class="end">${s}${rt(this.hass,e)}${i?` of ${rt(this.hass,i)}`:""}</span>
      </div>
      ${i?r`<div class="bar"><div class=${e>=i?"failed":"running"} style="width: ${Math.min(100,100*e/i)}%"></div></div>`:f}
    </div>`},Ot=function(t,s){let e=i=>rt(this.hass,Mt(s,i));return r`<tr>
      <th scope="row">${t}</th>
      <td>${e(i=>i.calls)}</td>
      <td>${n(this,x,dt).call(this,s)}${e(i=>i.input_tokens)}</td>
      <td>${n(this,x,dt).call(this,s)}${e(i=>i.output_tokens)}</td>
    </tr>`},Q.styles=[q,j`
      :host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }
      .tiles { align-items: start; }
      table { width: 100%; table-layout: fixed; border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th { font-size: 12px; font-weight: 400; color: var(--secondary-text-color); }
      td, thead th { padding: 2px 0; text-align: end; }
      tbody th { text-align: start; }
      summary { cursor: pointer; }
    `],Q=g([E("wcdcos-chat-usage")],Q);var fe={talk:"Conversations",notes:"My notes",usage:"Usage"};function ve(){return`panel-${[...crypto.getRandomValues(new Uint32Array(3))].map(m=>m.toString(36)).join("")}`}var X,_,oe,ne,le,de,pe,W=class extends D{constructor(){super(...arguments);v(this,_);this.path=[];v(this,X,new M(this,["apps","jobs"],()=>T(this.hass,"list",{})))}willUpdate(){let[t,s,e]=this.path;t==="talk"&&s&&!e&&vt(O("chat",t,s,ve()),!0)}render(){let[t="talk"]=this.path;return r`<div class="page stack">
      ${qt("chat",fe,t)}
      ${t==="notes"?r`<wcdcos-chat-notes .hass=${this.hass}></wcdcos-chat-notes>`:t==="usage"?r`<wcdcos-chat-usage .hass=${this.hass}></wcdcos-chat-usage>`:n(this,_,oe).call(this)}
    </div>`}};X=new WeakMap,_=new WeakSet,oe=function(){let{value:t,error:s}=d(this,X);if(!t)return w(s);let{agents:e,conversations:i}=t,[,o,p]=this.path;if(!e.length&&!i.length&&!p)return n(this,_,ne).call(this);let h=i.find(b=>b.agent===o&&b.conversation_id===p),u=e.find(b=>b.agent===o);return r`<div class="desk ${p?"open":""}">
      <div class="side stack">
        ${e.length?r`<div class="card list">${e.map(b=>n(this,_,le).call(this,b))}</div>`:f}
        ${i.length?r`<div class="card list" role="list" aria-label="Conversations">
                ${i.map(b=>n(this,_,de).call(this,b,b===h))}
              </div>`:f}
      </div>
      ${p?zt(`${o}/${p}`,r`<wcdcos-chat-thread class="card" .hass=${this.hass} .agent=${o} .conversation=${p}
                .heading=${u?.title??h?.with??o} .partner=${u}></wcdcos-chat-thread>`):r`<div class="card idle">
              ${S(z,"Whom do you want to talk to?","Choose an agent, or go on with a conversation. Only you can read yours here.")}
            </div>`}
    </div>`},ne=function(){let t=this.hass.user.is_admin?r`Start with the house assistant in the <a href=${O("builder")}>builder</a>, or switch on “People can talk to it” for an agent of your own.`:"An administrator can make one in the builder, and allow you to talk to it.";return r`<div class="card">${S(z,"There is no agent to talk to yet",t)}</div>`},le=function({agent:t,title:s,description:e}){return r`<div class="item">
      <span style="color: var(--primary-color)">${k(st)}</span>
      <div class="grow">
        <a class="cover clip" href=${O("chat","talk",t)} aria-label="New conversation with ${s}">${s}</a>
        <div class="clip muted small">${e||"Begin a conversation"}</div>
      </div>
    </div>`},de=function(t,s){return r`<div class="item" role="listitem">
      <div class="grow">
        <a class="cover clip" href=${O("chat","talk",t.agent,t.conversation_id)} aria-current=${s}>${t.title}</a>
        <div class="clip muted small">${t.with} · ${U(this.hass,t.at)}</div>
      </div>
      ${C(tt,`Delete the conversation ${t.title}`,()=>n(this,_,pe).call(this,t,s))}
    </div>`},pe=function({agent:t,conversation_id:s,title:e},i){return Y(this,{title:"Delete this conversation?",body:r`<p>“${e}” is deleted, and its unfinished work and follow-ups are stopped. Your notes stay.</p>`,confirm:"Delete",danger:!0,submit:async()=>{await T(this.hass,"delete",{agent:t,conversation_id:s}),i&&vt(O("chat","talk"),!0),await d(this,X).refresh()}})},W.styles=[q,j`
      :host, .page { height: 100%; }
      .subpages { flex: none; }
      .desk { flex: 1; min-height: 0; display: grid; grid-template: minmax(0, 1fr) / 320px minmax(0, 1fr); gap: 12px; }
      .side { overflow: auto; }
      .side > * { flex: none; }
      .idle { display: grid; }
      @container (max-width: 760px) {
        .desk { grid-template-columns: minmax(0, 1fr); }
        .open > .side, .idle { display: none; }
      }
    `],g([F({attribute:!1})],W.prototype,"path",2),W=g([E("wcdcos-chat")],W);export{W as Chat};
