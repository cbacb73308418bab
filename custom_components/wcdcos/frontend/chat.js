import{b as zt}from"./shared-7.js";import"./shared-8.js";import{d as Yt}from"./shared-10.js";import{a as Gt}from"./shared-12.js";import{a as K}from"./shared-13.js";import{a as wt}from"./shared-14.js";import{a as rt,f as It,h as H,i as U,j as D}from"./shared-17.js";import{Bb as Y,D as Pt,Fb as ft,Gb as O,Hb as vt,Jb as M,K as et,La as Rt,Tb as k,Ub as C,Vb as S,Wb as yt,Xb as bt,Zb as Ut,a as g,ac as Bt,b as l,bc as w,c as v,ca as ht,cc as Wt,d as Ft,e as o,f as mt,i as tt,k as Tt,kb as Nt,lb as j,mb as r,pa as ut,qb as f,sa as st,tb as E,ua as Lt,ub as T,vb as N,w as G,wb as gt,xb as qt,yb as Ht,za as it,zb as q}from"./shared-18.js";function P(a,h,t){return Ht(a,`wcdcos/chat/${h}`,t)}async function at(a){let{apps:h}=await q(a,"apps.list",{});return Object.fromEntries(h.flatMap(t=>Object.entries(t.functions??t.exports).map(([s,e])=>[`${t.name}.${s}`,e])))}var J,L,y,nt,$t,Kt,xt,Jt,B=class extends D{constructor(){super(...arguments);v(this,y);this.search="";v(this,J,new M(this,["apps"],()=>at(this.hass)));v(this,L,new M(this,["apps","jobs"],async()=>(await Y(this.hass,"get_notes",{},!0)).notes))}render(){let{value:t,error:s}=l(this,L);if(!t)return w(s);let e=this.search.toLowerCase().split(/\s+/),i=t.filter(m=>e.every(u=>`${m.topic} ${m.note}`.toLowerCase().includes(u))),n=m=>{this.search=m},d=t.length?S(ut,"No note has these words",""):S(ut,"No agent has noted anything for you","Tell one to remember something. It then knows that in every run for you, and in none for others.");return r`
      <div class="row wrap">
        ${Ut("Search your notes",n)}
        ${l(this,y,nt).length?r`<button @click=${()=>o(this,y,xt).call(this)}>${k(it)}Add a note</button>`:f}
      </div>
      ${w(s)}
      <div class="card list">${i.length?i.map(m=>o(this,y,Kt).call(this,m)):d}</div>
    `}};J=new WeakMap,L=new WeakMap,y=new WeakSet,nt=function(){return Object.entries(l(this,J).value??{}).filter(([,s])=>s.memory).map(([s])=>s)},$t=function(t){return l(this,J).value?.[t]?.title??t},Kt=function(t){return r`<div class="item">
      <div class="grow">
        <p><b>${t.topic}</b></p>
        <p style="white-space: pre-wrap">${t.note}</p>
        <p class="muted small">${o(this,y,$t).call(this,t.agent)}${t.at&&` \xB7 ${H(this.hass,t.at)}`}</p>
      </div>
      ${l(this,y,nt).includes(t.agent)?C(Lt,`Change the note ${t.topic}`,()=>o(this,y,xt).call(this,t)):f}
      ${C(et,`Delete the note ${t.topic}`,()=>o(this,y,Jt).call(this,t))}
    </div>`},xt=function(t){return K(this,{title:t?"Change the note":"Add a note",body:r`
        ${t?f:r`<label>Agent<select name="agent">
                ${l(this,y,nt).map(s=>r`<option value=${s}>${o(this,y,$t).call(this,s)}</option>`)}
              </select></label>`}
        <label>Topic<input name="topic" required maxlength="80" autocomplete="off" .value=${t?.topic??""}></label>
        <label>Note<textarea name="note" required maxlength="500" rows="5" style="font: inherit" .value=${t?.note??""}></textarea></label>
      `,confirm:"Save",submit:async({agent:s=t?.agent,topic:e="",note:i})=>{let n=e.trim(),d=n!==t?.topic;if(d&&l(this,L).value?.some(m=>m.agent===s&&m.topic===n))throw new Error(`There is already a note on "${n}". Change that one.`);await Y(this.hass,"set_note",{agent:s,topic:n,note:i}),t&&d&&await Y(this.hass,"delete_note",{agent:s,topic:t.topic}),await l(this,L).refresh()}})},Jt=function({agent:t,topic:s,note:e}){return K(this,{title:`Delete the note "${s}"?`,body:r`<p>${e}</p>`,confirm:"Delete",danger:!0,submit:async()=>{await Y(this.hass,"delete_note",{agent:t,topic:s}),await l(this,L).refresh()}})},B.styles=[U,j`:host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }`],g([N()],B.prototype,"search",2),B=g([E("wcdcos-chat-notes")],B);var kt=(a,h)=>Object(a)[h];function he(a){return a.split(/\*\*(\S.*?)\*\*/).map((h,t)=>t%2?r`<b>${h}</b>`:h)}function ot(a,h=[]){return r`<div class="bubble mine"><p>${a}</p>
    ${h.map(t=>r`<div class="small muted">${k(st)}${t}</div>`)}
  </div>`}function _t(a){return r`<div class="bubble"><p>${he(a)}</p></div>`}function Qt(a,h,t){let s=e=>typeof e=="string"?e:a.text;switch(a.type){case"prompt":return a.follow_up?r`<p class="muted small">${k(tt)} Follow-up: ${a.text}</p>`:ot(s(a.prompt),a.attachments);case"remark":return _t(a.text);case"answer":return _t(s(kt(a.answer,"answer")));case"failure":return w(a.text);case"call":return ue(a,h,t);case"problem":return a.reply==null?r`<p class="muted small">${a.text}</p>`:f;default:return f}}function ue(a,h,t){let s=b=>h.find(V=>V.type===b&&V.call===a.entry),[e,i]=[s("approval"),s("result")],n=kt(i?.result,"answer");if(a.tool==="ask_user"&&typeof n=="string")return[_t(String(kt(a.arguments,"question"))),ot(n)];let[d,m]=["running","Under way"];!t||t.finished_at?[d,m]=["cancelled","No result"]:t.is_held&&!e&&([d,m]=["waiting","Waiting"]),e?.approved===!1?[d,m]=["cancelled","Not approved"]:i&&([d,m]=i.error?["failed","Failed"]:["succeeded","Done"]);let u=Object.values(Object(a.arguments)).flat();return r`<details class="call">
    <summary class="row">
      ${k(Nt)}
      <span class="grow clip">${a.tool?.replace(/^.*__/,"")}
        <span class="muted">${u.filter(b=>typeof b!="object").join(", ")}</span>
      </span>
      <span class="badge ${d}">${e?.approved?`Approved \xB7 ${m}`:m}</span>
    </summary>
    <div class="stack">
      ${bt("Arguments",yt(a.arguments))}
      ${i?.error?w(i.error.message):i?.result!=null?bt("Result",yt(i.result)):f}
    </div>
  </details>`}var Xt=j`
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
`;var Zt=200,ge=1e3,Vt=10,fe=20*1024*1024,Q,R,F,c,lt,St,te,ee,se,At,ie,jt,re,ae,$=class extends D{constructor(){super(...arguments);v(this,c);this.agent="";this.conversation="";this.heading="";this.limit=Zt;this.files=[];this.isSending=!1;v(this,Q,[]);v(this,R,!0);v(this,F,new M(this,["jobs","approvals","documents"],async()=>{let t={...l(this,c,lt),limit:this.limit,sent:l(this,Q).slice(-20)},s=await P(this.hass,"get",t),e=i=>i?.approvals.map(({token:n})=>n).join();return e(l(this,F).value)&&e(s)!==e(l(this,F).value)&&qt(),s},()=>this.limit))}firstUpdated(){matchMedia("(pointer: fine)").matches&&this.field?.focus()}updated(){l(this,R)&&this.log?.scrollTo(0,this.log.scrollHeight)}render(){let{value:t,error:s}=l(this,F),e=({currentTarget:i})=>{let n=i;Ft(this,R,n.scrollHeight-n.scrollTop-n.clientHeight<40)};return r`
      <header class="row">
        <a class="button round back" href=${O("chat","talk")} aria-label="All conversations">${k(Tt)}</a>
        <h3 class="grow clip">${this.heading}</h3>
      </header>
      <div class="log" role="log" aria-label="Conversation" @scroll=${e}>
        ${t&&o(this,c,te).call(this,t)} ${w(s)}
      </div>
      ${this.partner?o(this,c,ie).call(this):r`<p class="muted padded">You cannot talk to this agent. It was removed, or is not open to you.</p>`}
    `}};Q=new WeakMap,R=new WeakMap,F=new WeakMap,c=new WeakSet,lt=function(){return{agent:this.agent,conversation_id:this.conversation}},St=function(){let[t,s]=l(this,F).value?.approvals.filter(e=>e.question)??[];return s||this.files.length?void 0:t},te=function({messages:t,runs:s,approvals:e,has_earlier:i}){if(!t.length&&!s.length)return S(G,"A new conversation",this.partner?.description);let n=new Map;for(let p of t)n.set(p.job_id,[...n.get(p.job_id)??[],p]);let d=new Map(s.map(p=>[p.job_id,p])),m=p=>!n.has(p)&&d.get(p)?.follow_up,u=p=>Date.parse(n.get(p)?.[0]?.at??d.get(p)?.created_at??""),V=[...new Set([...n.keys(),...d.keys()])].filter(p=>!m(p)).sort((p,I)=>u(p)-u(I)),me=()=>{[this.limit,mt(this,R)._]=[this.limit+Zt,!1]};return r`
      ${i&&this.limit<ge?r`<button class="earlier" @click=${me}>Show earlier messages</button>`:f}
      ${wt(V,p=>p,p=>{let[I=[],z]=[n.get(p),d.get(p)],Dt=e.filter(A=>A.run===p);return r`
            ${z&&!I.length?ot(z.prompt):I.map(A=>Qt(A,I,z))}
            ${wt(Dt,({token:A})=>A,A=>r`<div class="alert waiting request row wrap">
                <div class="grow" style="flex-basis: 240px">
                  ${A.question?f:r`<p><b>${A.title}</b></p>`}
                  <p style="white-space: pre-wrap">${A.message}</p>
                </div>
                ${zt(this,A)}
              </div>`)}
            ${z&&o(this,c,ee).call(this,z,Dt.length>0)}
          `})}
      ${s.filter(p=>m(p.job_id)&&!p.finished_at).map(p=>o(this,c,se).call(this,p))}
    `},ee=function(t,s){if(t.state==="cancelled")return r`<p class="muted small">Stopped.</p>`;if(t.finished_at)return w(t.error?.message);let e="Working. It goes on if you leave this page.";return s?e="Waiting for your answer.":t.is_held?e="Waiting for somebody else to answer a request.":t.is_stuck&&(e="Waiting until the agent's app is fixed."),r`<div class="row muted small" role="status">${e}${o(this,c,At).call(this,t,"Stop")}</div>`},se=function(t){return r`<div class="row muted small">
      ${k(tt)}<p>Follow-up at ${H(this.hass,t.due_at)}: ${t.prompt}</p>${o(this,c,At).call(this,t,"Cancel")}
    </div>`},At=function({job_id:t},s){return r`<button class="slim" @click=${()=>this.attempt(()=>P(this.hass,"stop",{...l(this,c,lt),job_id:t}))}>${s}</button>`},ie=function(){let t=e=>{e.key!=="Enter"||e.shiftKey||e.isComposing||(e.preventDefault(),this.field?.form?.requestSubmit())},s=e=>()=>{this.files=this.files.filter(i=>i!==e)};return r`<form class="composer" @submit=${o(this,c,re)}>
      <div class="row wrap">
        ${this.files.map(e=>r`<span class="badge"><span class="clip">${e.name}</span>${C(Pt,`Remove ${e.name}`,s(e))}</span>`)}
      </div>
      <div class="row" style="align-items: end">
        ${C(st,"Attach a picture or PDF",()=>Yt(e=>o(this,c,jt).call(this,e)))}
        <textarea class="grow" rows="1" placeholder=${l(this,c,St)?"Answer the question":"Message"} aria-label="Message" ?readonly=${this.isSending}
          @keydown=${t} @paste=${e=>o(this,c,jt).call(this,[...e.clipboardData?.files??[]])}></textarea>
        <button class="primary send" aria-label="Send" ?disabled=${this.isSending}>${k(Rt)}</button>
      </div>
    </form>`},jt=function(t){let s=[...this.files,...t],e=t.find(i=>!/^image\/|^application\/pdf$/.test(i.type));e?ft(this,`"${e.name}" is neither a picture nor a PDF.`):s.length>Vt||s.reduce((i,n)=>i+n.size,0)>fe?ft(this,`A message takes at most ${Vt} attachments, of 20 MiB in all.`):this.files=s},re=async function(t){t.preventDefault();let s=t.target,e=this.field?.value.trim()||(this.files.length?"See the attachment.":"");!e||this.isSending||(this.isSending=!0,await this.attempt(async()=>{let i=l(this,c,St)?.token;if(i)await q(this.hass,"approvals.answer",{token:i,approve:!0,text:e});else{let n=await Promise.all(this.files.map(d=>o(this,c,ae).call(this,d)));l(this,Q).push((await P(this.hass,"send",{...l(this,c,lt),text:e,files:n})).job_id)}[this.files,mt(this,R)._]=[[],!0],s.reset(),l(this,F).refresh()}),this.isSending=!1)},ae=async function(t){let s=new FormData;s.append("file",t);let e=await this.hass.fetchWithAuth("/api/file_upload",{method:"POST",body:s});if(!e.ok)throw new Error(`"${t.name}" was not uploaded: ${await e.text()}`);return(await e.json()).file_id},$.styles=[Wt,Xt,j`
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
      textarea { max-height: 160px; line-height: 22px; field-sizing: content; resize: none; border-radius: 18px; }
      .send { width: 36px; padding: 0; }
      @container (max-width: 760px) {
        .back { display: inline-flex; }
        .log { padding: 12px 8px; }
      }
    `],g([T()],$.prototype,"agent",2),g([T()],$.prototype,"conversation",2),g([T()],$.prototype,"heading",2),g([T({attribute:!1})],$.prototype,"partner",2),g([N()],$.prototype,"limit",2),g([N()],$.prototype,"files",2),g([N()],$.prototype,"isSending",2),g([gt(".log")],$.prototype,"log",2),g([gt("textarea")],$.prototype,"field",2),$=g([E("wcdcos-chat-thread")],$);var Mt=30,Et=(a,h)=>a.reduce((t,s)=>t+h(s),0),pt,ct,x,ne,dt,Ot,Ct,X=class extends D{constructor(){super(...arguments);v(this,x);v(this,pt,new M(this,["apps"],()=>at(this.hass)));v(this,ct,new M(this,["jobs"],()=>q(this.hass,"usage.list",{days:Mt})))}render(){let{value:t,error:s}=l(this,ct);if(!t)return w(s);let e=[...new Set(t.usage.map(i=>i.function))].sort();if(!e.length){let i=this.hass.user.is_admin?S(ht,`No model was asked in the last ${Mt} days`,"Calls and tokens show here, for each agent."):S(ht,"There is no usage that you may see","It shows for the apps whose jobs an administrator lets you read.");return r`<div class="card">${i}</div>`}return r`
      ${w(s)}
      <div class="tiles">${e.map(i=>o(this,x,ne).call(this,i,t.usage,t.today))}</div>
      ${t.usage.some(i=>i.estimated)?r`<p class="muted small">≈ marks an estimate, where the provider gives no count.</p>`:f}
    `}};pt=new WeakMap,ct=new WeakMap,x=new WeakSet,ne=function(t,s,e){let i=s.filter(u=>u.function===t),n=i.filter(u=>u.day===e),d=l(this,pt).value?.[t],m=Et(n,u=>u.input_tokens+u.output_tokens);return r`<section class="card padded stack" aria-label=${d?.title??t}>
      <h3>${d?.title??t}</h3>
      ${o(this,x,Ot).call(this,"Model calls today","",Et(n,u=>u.calls),d?.daily_calls)}
      ${o(this,x,Ot).call(this,"Tokens today",o(this,x,dt).call(this,n),m,d?.daily_tokens)}
      <table>
        <thead><tr><th></th><th>Calls</th><th>Tokens in</th><th>Tokens out</th></tr></thead>
        <tbody>${o(this,x,Ct).call(this,`${Mt} days`,i)}</tbody>
      </table>
      <details>
        <summary class="muted small">By day</summary>
        <table><tbody>${i.map(u=>o(this,x,Ct).call(this,It(this.hass,u.day),[u]))}</tbody></table>
      </details>
    </section>`},dt=function(t){return t.some(s=>s.estimated)?"\u2248 ":""},Ot=function(t,s,e,i){return r`<div class="stack tight">
      <div class="row">
        <span class="grow">${t}</span>
        ${i&&e>=i?r`<span class="badge failed">At its cap</span>`:f}
        <span class="end">${s}${rt(this.hass,e)}${i?` of ${rt(this.hass,i)}`:""}</span>
      </div>
      ${i?r`<div class="bar"><div class=${e>=i?"failed":"running"} style="width: ${Math.min(100,100*e/i)}%"></div></div>`:f}
    </div>`},Ct=function(t,s){let e=i=>rt(this.hass,Et(s,i));return r`<tr>
      <th scope="row">${t}</th>
      <td>${e(i=>i.calls)}</td>
      <td>${o(this,x,dt).call(this,s)}${e(i=>i.input_tokens)}</td>
      <td>${o(this,x,dt).call(this,s)}${e(i=>i.output_tokens)}</td>
    </tr>`},X.styles=[U,j`
      :host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }
      .tiles { align-items: start; }
      table { width: 100%; table-layout: fixed; border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th { font-size: 12px; font-weight: 400; color: var(--secondary-text-color); }
      td, thead th { padding: 2px 0; text-align: end; }
      tbody th { text-align: start; }
      summary { cursor: pointer; }
    `],X=g([E("wcdcos-chat-usage")],X);var ve={talk:"Conversations",notes:"My notes",usage:"Usage"};function ye(){return`panel-${[...crypto.getRandomValues(new Uint32Array(3))].map(h=>h.toString(36)).join("")}`}var Z,_,oe,le,de,pe,ce,W=class extends D{constructor(){super(...arguments);v(this,_);this.path=[];v(this,Z,new M(this,["apps","jobs"],()=>P(this.hass,"list",{})))}willUpdate(){let[t,s,e]=this.path;t==="talk"&&s&&!e&&vt(O("chat",t,s,ye()),!0)}render(){let[t="talk"]=this.path;return r`<div class="page stack">
      ${Bt("chat",ve,t)}
      ${t==="notes"?r`<wcdcos-chat-notes .hass=${this.hass}></wcdcos-chat-notes>`:t==="usage"?r`<wcdcos-chat-usage .hass=${this.hass}></wcdcos-chat-usage>`:o(this,_,oe).call(this)}
    </div>`}};Z=new WeakMap,_=new WeakSet,oe=function(){let{value:t,error:s}=l(this,Z);if(!t)return w(s);let{agents:e,conversations:i}=t,[,n,d]=this.path;if(!e.length&&!i.length&&!d)return o(this,_,le).call(this);let m=i.find(b=>b.agent===n&&b.conversation_id===d),u=e.find(b=>b.agent===n);return r`<div class="desk ${d?"open":""}">
      <div class="side stack">
        ${e.length?r`<div class="card list">${e.map(b=>o(this,_,de).call(this,b))}</div>`:f}
        ${i.length?r`<div class="card list" role="list" aria-label="Conversations">
                ${i.map(b=>o(this,_,pe).call(this,b,b===m))}
              </div>`:f}
      </div>
      ${d?Gt(`${n}/${d}`,r`<wcdcos-chat-thread class="card" .hass=${this.hass} .agent=${n} .conversation=${d}
                .heading=${u?.title??m?.with??n} .partner=${u}></wcdcos-chat-thread>`):r`<div class="card idle">
              ${S(G,"Whom do you want to talk to?","Choose an agent, or go on with a conversation. Only you can read yours here.")}
            </div>`}
    </div>`},le=function(){let t=this.hass.user.is_admin?r`Start with the house assistant in the <a href=${O("builder")}>builder</a>, or switch on “People can talk to it” for an agent of your own.`:"An administrator can make one in the builder, and allow you to talk to it.";return r`<div class="card">${S(G,"There is no agent to talk to yet",t)}</div>`},de=function({agent:t,title:s,description:e}){return r`<div class="item">
      <span style="color: var(--primary-color)">${k(it)}</span>
      <div class="grow">
        <a class="cover clip" href=${O("chat","talk",t)} aria-label="New conversation with ${s}">${s}</a>
        <div class="clip muted small">${e||"Begin a conversation"}</div>
      </div>
    </div>`},pe=function(t,s){return r`<div class="item" role="listitem">
      <div class="grow">
        <a class="cover clip" href=${O("chat","talk",t.agent,t.conversation_id)} aria-current=${s}>${t.title}</a>
        <div class="clip muted small">${t.with} · ${H(this.hass,t.at)}</div>
      </div>
      ${C(et,`Delete the conversation ${t.title}`,()=>o(this,_,ce).call(this,t,s))}
    </div>`},ce=function({agent:t,conversation_id:s,title:e},i){return K(this,{title:"Delete this conversation?",body:r`<p>“${e}” is deleted, and its unfinished work and follow-ups are stopped. Your notes stay.</p>`,confirm:"Delete",danger:!0,submit:async()=>{await P(this.hass,"delete",{agent:t,conversation_id:s}),i&&vt(O("chat","talk"),!0),await l(this,Z).refresh()}})},W.styles=[U,j`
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
    `],g([T({attribute:!1})],W.prototype,"path",2),W=g([E("wcdcos-chat")],W);export{W as Chat};
