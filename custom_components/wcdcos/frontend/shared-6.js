import{f as B,g as O,j as E,k as F,l as L}from"./shared-7.js";import{a as S,b as D}from"./shared-8.js";import{a as V}from"./shared-9.js";import{d as $,g as C,j as u}from"./shared-10.js";import{E as w,I as _,O as m,R as f,U as l,V as k,X as x,a as y,fa as A,ga as b}from"./shared-11.js";import{g as i,k as v}from"./shared-12.js";function q(t){return new x(t,["approvals"],async()=>(await m(t.hass,"approvals.list",{})).approvals)}function z(t,e){let{token:s,title:r,message:n,expires_at:o}=e,p=a=>m(t.hass,"approvals.answer",{token:s,approve:a}).then(()=>l(t,a?"Approved.":"Declined."),d=>l(t,f(d)));return i`<div class="item wrap">
    <span style="color: var(--warning-color)">${A(y)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${r&&i`<p><b>${r}</b></p>`}
      <p style="white-space: pre-wrap">${n}</p>
      <p class="muted small">
        ${e.function} · ${S(e.job_id)}${o&&` \xB7 until ${u(t.hass,o)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${()=>p(!1)}>Decline</button>
      <button class="primary" @click=${()=>p(!0)}>Approve</button>
    </div>
  </div>`}var c={retry:{title:"Retry",done:"Retried",icon:w,states:O},cancel:{title:"Cancel",done:"Cancelled",icon:_,states:B}};function N(t){return["retry","cancel"].find(e=>c[e].states.includes(t))}async function R(t,e,s){try{await m(t.hass,`jobs.${e}`,{job_id:s}),l(t,`${c[e].done} ${s}.`)}catch(r){l(t,f(r))}}function ae(t,e,s,r){let{title:n,done:o}=c[e],p=`${n} ${$(t.hass,s,"job")}`;return V(t,{title:`${p}?`,body:i`<p>${e==="retry"?"Jobs that failed because of them run again too.":"The jobs that they started are cancelled too."}</p>`,confirm:p,danger:e==="cancel",async submit(){let a=[];do a.push(await m(t.hass,"jobs.bulk",{action:e,...r,...a.at(-1)?.next}));while(a.at(-1)?.next);let d=g=>$(t.hass,a.reduce((I,P)=>I+P[g],0),"job"),h=a.find(g=>g.reason)?.reason;l(t,`${o} ${d("changed")}.${h?` Left ${d("refused")}: ${h}`:""}`)}})}function de(t,e,s=v){let{hass:r}=t,n=e.may_change?N(e.state):void 0,[o]=e.waiting_for,p=[e.job_id,e.label&&e.function,e.key,e.attempts>1&&`${e.attempts} attempts`],a=e.started_at&&e.finished_at&&C(r,Date.parse(e.finished_at)-Date.parse(e.started_at));return i`<div class="item">
    ${s}${F(e.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${k("jobs","run",e.job_id)}>${e.label??e.function}</a>
        <span class="muted small">${p.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="clip muted small">${o?D(r,o):e.error}</div>
      ${e.progress&&!e.finished_at?L(e.progress.done,e.progress.total):v}
    </div>
    <span class="roomy">${E(e.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${u(r,e.finished_at??e.started_at??e.created_at)}<br />${a}
    </div>
    ${n?b(c[n].icon,`${c[n].title} ${e.job_id}`,()=>R(t,n,e.job_id)):i`<span class="round roomy"></span>`}
  </div>`}export{q as a,z as b,c,N as d,R as e,ae as f,de as g};
